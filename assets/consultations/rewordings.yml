# Further model-written wordings of the proposals in proposals.yml.
stem-opt:
  proposal:
    - "International students with science degrees would get two more years to work in America."
    - "Longer work permits for foreign STEM graduates"
    - "Stop forcing foreign engineering graduates to leave after a single year of work."
    - "Do you support a 24-month extension of OPT for STEM graduates?"
    - "Notice of proposed rulemaking: 8 CFR 214.2(f) would be amended to expand post-completion training opportunities for F-1 nonimmigrants holding qualifying degrees."
    - "Foreign students can work for a year after graduating. Those in technical fields currently get 17 months more. The government wants to raise that to 24."
    - "Scrap the 17-month limit on STEM training extensions and allow 24 months instead."
    - "Give US employers more time to employ overseas graduates without an H-1B visa."
    - "extend stem opt"
    - "Should foreign tech graduates be able to hold American jobs for up to three years on a student visa?"
    - "Homeland Security would lengthen employment authorization for STEM degree holders, subject to employer training plans and E-Verify enrollment."
    - "Fewer foreign scientists would lose their right to work soon after finishing at a US university."
    - "A court struck down the old extension for international STEM students. This rule would bring it back and make it longer."
    - "Keep US-educated engineers from abroad working here, and end their early forced departure."
  names: ["a 24-month OPT extension", "longer work authorization for F-1 students", "expanding Optional Practical Training", "keeping international STEM graduates in the US workforce", "easing work limits on foreign graduates", "three years of OPT"]
  reversed: ["shorter work permits for international students", "reserving STEM jobs for American workers", "scrapping the STEM extension", "a one-year cap on OPT"]
school-boundaries-a:
  proposal:
    - "Use the Option A map to decide which children go to which school."
    - "School redistricting: Option A"
    - "Do you want the district to go with Option A?"
    - "Under Option A, some families would lose their places at their current schools."
    - "The Board of Education invites comment on Boundary Study Option A, which realigns attendance zones to optimize facility utilization."
    - "Some county schools are overcrowded while others have empty seats. Staff drew up several maps. The proposal is to adopt Option A."
    - "Drop the existing school zones and replace them with those of Option A."
    - "Option A would even out enrollment across the county's schools."
    - "rezone schools using option a"
    - "Should students be reassigned as Option A sets out?"
    - "Approve Option A, giving certain neighborhoods a new school and ending their present assignment."
    - "Resolved, that the attendance areas and feeder patterns shown as Option A be implemented."
    - "The county is changing its school lines. If Option A passes, some children will no longer attend the school they go to now."
    - "Pick plan A for the new catchment areas."
  names: ["the Option A map", "adopting Option A", "rezoning under Option A", "boundary plan A", "reassigning students under Option A", "replacing the current zones with Option A"]
  reversed: ["taking Option A off the table", "a no vote on Option A", "choosing something other than Option A", "the campaign against Option A"]
school-boundaries-b:
  proposal:
    - "Children would be assigned to schools according to the Option B map."
    - "Attendance zone changes, Option B"
    - "Is Option B the right plan for the county's schools?"
    - "Option B takes several neighborhoods out of the schools they now attend."
    - "Public notice: the district proposes to rebalance student enrollment through the attendance area adjustments designated Option B."
    - "The school board has been studying boundaries and has more than one map before it. This one is Option B. It would send some students to different schools."
    - "Retire today's boundaries in favor of Option B."
    - "Relieve crowded schools by adopting Option B."
    - "go with option b for redistricting"
    - "Would you back redrawing the school lines as in Option B?"
    - "Create the new Option B zones and do away with the old ones."
    - "Motion to approve Boundary Scenario B, with the associated changes in feeder alignment."
    - "Enrollment in the county has shifted. Option B responds by ending some communities' current school assignments and giving them new ones."
    - "Vote plan B through as the new school map."
  names: ["the Option B map", "approving Option B", "redistricting under Option B", "boundary plan B", "moving students as Option B proposes", "dropping the present zones for Option B"]
  reversed: ["scrapping Option B", "voting down Option B", "any plan but Option B", "the petition against Option B"]
airline-rights:
  proposal:
    - "Travelers would get better compensation when bumped and clearer information about fares."
    - "Air passenger bill of rights"
    - "Ban hidden airline fees and hours-long waits on the tarmac."
    - "Do you support stronger protections for people who fly?"
    - "Enhancing Airline Passenger Protections: DOT would amend 14 CFR Parts 250, 259 and 399 on oversales, contingency plans and full-fare advertising."
    - "Passengers have complained for years about being stranded, bumped and surprised by charges. Regulators want to set minimum standards that every airline must meet."
    - "Take away airlines' freedom to advertise fares that leave out mandatory charges."
    - "Make carriers pay more to bumped passengers, and stop them raising prices after a ticket is bought."
    - "crack down on airlines"
    - "Should airlines be barred from hiding fees and trapping people on grounded planes?"
    - "Covered carriers would have to adopt customer service plans, give timely notice of flight status changes and disclose ancillary fees."
    - "End surprise baggage charges and guarantee prompt refunds."
    - "Airlines now largely write their own customer service policies. That discretion would be curtailed by federal rules on delays, refunds and overbooking."
    - "Let flyers cancel within 24 hours for free and get their bag fee back if luggage is lost."
  names: ["airline passenger protections", "banning hidden airline fees", "higher compensation for bumped passengers", "limits on tarmac delays", "curbing unfair airline practices", "federal customer service standards for airlines"]
  reversed: ["airline self-regulation", "dropping the passenger protection rule", "letting the market decide how flyers are treated", "fewer rules for air carriers"]
mortgage-servicing:
  proposal:
    - "Homeowners would get readable monthly statements and early help when they fall behind."
    - "New standards for mortgage servicers"
    - "Stop loan servicers from giving borrowers the runaround."
    - "Should the companies that collect mortgage payments be required to fix their mistakes quickly?"
    - "The Bureau would amend Regulations X and Z to implement Dodd-Frank provisions on periodic statements, error resolution, force-placed insurance and loss mitigation."
    - "During the housing crisis, servicers lost paperwork and foreclosed on people who were seeking help. These rules would hold them to federal standards."
    - "Prohibit surprise insurance charges and foreclosure sales while a loan modification is under review."
    - "Give borrowers warning of rate changes, and take away servicers' ability to ignore complaints."
    - "regulate mortgage servicing more tightly"
    - "Are you in favor of more protection for mortgage borrowers?"
    - "Servicers would be obliged to credit payments promptly and maintain continuity of contact with delinquent consumers."
    - "End sloppy mortgage record keeping and guarantee homeowners someone to talk to."
    - "Borrowers cannot choose who services their loan. The consumer bureau wants to limit what those firms can do, including when they may foreclose."
    - "Require banks to tell struggling homeowners about alternatives to losing their house."
  names: ["protections for mortgage borrowers", "the CFPB servicing standards", "cracking down on loan servicers", "mandatory help before foreclosure", "ending abusive servicing practices", "requiring clear mortgage statements"]
  reversed: ["withdrawing the CFPB servicing proposal", "voluntary standards for loan servicers", "lighter regulation of mortgage companies", "servicing mortgages under the old rules"]
alcohol-allergens:
  proposal:
    - "People with food allergies would be able to see from the bottle whether a drink is safe for them."
    - "Allergen warnings on booze"
    - "Ban the sale of alcoholic drinks with undeclared allergens."
    - "Should brewers and winemakers have to say when they use milk, eggs, wheat or nuts?"
    - "TTB would amend 27 CFR parts 4, 5 and 7 to require a declaration of major food allergens used in producing wines, distilled spirits and malt beverages."
    - "Packaged food must list allergens, but most alcohol need not. The Treasury wants to close that gap."
    - "End the voluntary approach to allergens in alcohol and make disclosure compulsory."
    - "Producers could no longer leave allergens off their drink labels."
    - "put allergy info on beer and wine"
    - "Do you agree that alcohol should lose its exemption from allergen labeling?"
    - "A Contains Major Food Allergen statement would be compulsory, including for fining and processing agents, after a five-year compliance period."
    - "Give drinkers the same allergy information that they get on food, and stop makers from withholding it."
    - "Some drinks are made with fish, egg or nut products that can cause severe reactions. Under this rule the label would have to say so."
    - "Make distillers, wineries and breweries declare the nine major allergens."
  names: ["mandatory allergen disclosure for alcohol", "TTB Notice 238", "allergy warnings on wine and beer", "ending alcohol's exemption from allergen labels", "telling drinkers about allergens", "a ban on undeclared allergens in drinks"]
  reversed: ["exempting alcohol from allergen labels", "optional allergen statements", "letting producers leave allergens off the label", "rejecting Notice 238"]
commercial-surveillance:
  proposal:
    - "Give people control over the information that businesses hold on them."
    - "Federal data privacy rules"
    - "Stop companies from tracking us and selling what they find."
    - "Should data brokers and tech firms face limits on what they gather?"
    - "Advance notice of proposed rulemaking: the Commission contemplates a trade regulation rule under Section 18 to curb unfair or deceptive consumer data practices."
    - "Apps and websites record nearly everything that people do. The FTC wants to restrict this and make firms secure what they keep."
    - "End unchecked data harvesting and give consumers a real right to say no."
    - "Businesses would lose the freedom to monetize personal information however they like."
    - "rein in online tracking"
    - "Do you want stronger legal protection for your personal data?"
    - "Covered entities would be subject to data minimization, purpose limitation and baseline information security obligations."
    - "Protect privacy online by outlawing the most invasive kinds of profiling."
    - "The US has no general privacy law, and regulators act case by case. The proposal is for binding rules that cut back the trade in personal data."
    - "Consumers' information would be kept safer and more private."
  names: ["FTC privacy regulation", "a crackdown on data brokers", "limits on online tracking", "consumer control over personal data", "ending mass data harvesting", "mandatory data security standards"]
  reversed: ["the trade in personal data", "tracking-based advertising", "industry self-regulation on privacy", "dropping the FTC privacy rulemaking"]
rodenticides:
  proposal:
    - "Take blood-thinning rat and mouse baits off the shelves."
    - "Rat poison phase-out"
    - "Protect owls, hawks and pets from being poisoned by rodent bait."
    - "Should anticoagulant rodenticides be outlawed?"
    - "Following registration review under FIFRA, the Agency would cancel or restrict uses of brodifacoum, bromadiolone, difenacoum and related active ingredients."
    - "Predators die after eating poisoned rats. The proposal would end the use of the anticoagulant baits that are responsible."
    - "Pest controllers and farmers would lose access to anticoagulant baits."
    - "Move to traps and safer rodent control, and prohibit anticoagulants."
    - "no more anticoagulant rat bait"
    - "Would you support the EPA pulling its approval of these rodent poisons?"
    - "Additional risk mitigation, up to cancellation, is proposed for first- and second-generation anticoagulants to reduce non-target exposure."
    - "Stop sales of poisons that make rodents bleed to death, so that wildlife can recover."
    - "The EPA reviews each pesticide every fifteen years, and anticoagulant rodenticides are now due. They would not be approved again."
    - "Keep rat poison out of the food chain."
  names: ["outlawing anticoagulant baits", "cancelling rodenticide registrations", "protecting wildlife from rat poison", "tighter restrictions on rodenticides", "phasing out second-generation anticoagulants", "poison-free rodent control"]
  reversed: ["re-approving anticoagulant baits", "using poison to control rats", "continued access to rodenticides", "brodifacoum and bromadiolone"]
snap-utility:
  proposal:
    - "Use one method nationwide to count utility costs when working out food stamp benefits."
    - "SNAP utility allowance cap"
    - "Cut food assistance for households in states with generous heating allowances."
    - "Should Washington, rather than each state, set the utility deduction for SNAP?"
    - "FNS proposes to modernize Standard Utility Allowances by setting the HCSUA at the 80th percentile of low-income households' utility costs in each state."
    - "Food stamp amounts depend partly on utility bills, which states estimate in their own ways. USDA wants a single formula. Spending would fall by about $4.5 billion over five years."
    - "States would lose the power to set their own heating and cooling allowances."
    - "Make SNAP deductions consistent across state lines, lowering benefits for about one household in five."
    - "standardize snap utility deductions"
    - "Do you support trimming food stamps by limiting the deduction for energy bills?"
    - "To promote benefit equity and program integrity, the Department would adopt a uniform methodology for utility allowances."
    - "End state-by-state utility allowances and bring in a federal standard."
    - "USDA says that some states overstate what poor families pay for heat. It would limit those figures, so many families would get less for groceries."
    - "Save federal money by recalculating utility costs in SNAP."
  names: ["a national formula for SNAP utility allowances", "standardizing the heating and cooling allowance", "the proposed food stamp cut", "capping the utility deduction", "ending state flexibility on utility allowances", "USDA's SUA standardization"]
  reversed: ["protecting food stamps from cuts", "state-set heating allowances", "withdrawing the utility allowance rule", "keeping the full utility deduction"]
coal-ash:
  proposal:
    - "Give power companies more time and more choice in handling coal ash."
    - "Coal ash deregulation"
    - "Weaken the federal safeguards on coal ash ponds and landfills."
    - "Should utilities face fewer requirements when they dump coal waste?"
    - "EPA proposes amendments to 40 CFR part 257 allowing alternative performance standards and extended compliance deadlines for CCR units."
    - "Federal rules from 2015 make power plants monitor ash dumps and close those that leak. Industry says that they cost too much. The EPA would ease them."
    - "Drop some national coal ash requirements and let states set their own terms."
    - "Lower utilities' compliance costs by cutting back on monitoring and cleanup duties."
    - "let ash ponds stay open longer"
    - "Do you back a more flexible approach to regulating coal ash?"
    - "The action would streamline the management of coal combustion residuals and provide regulatory relief through site-specific determinations."
    - "Communities near coal plants would lose some of the present protections against leaking ash."
    - "Burning coal leaves ash that contains arsenic and mercury. This proposal would repeal parts of the rule that governs its disposal."
    - "Cut red tape on coal ash disposal."
  names: ["regulatory relief for coal ash sites", "weakening the 2015 CCR rule", "more flexibility for utilities on ash disposal", "delaying ash pond closures", "cutting coal ash safeguards", "EPA's easing of coal waste standards"]
  reversed: ["the 2015 coal ash safeguards", "tougher regulation of ash ponds", "making utilities clean up coal ash promptly", "withdrawing the rollback"]
faith-based:
  proposal:
    - "Let religious charities deliver federal programs on the same terms as secular ones, without extra notices."
    - "Fewer conditions on faith-based grantees"
    - "End clients' right to a referral when they object to a religious provider."
    - "Should church-run services be freed from having to point people to other providers?"
    - "Equal Opportunity for Religious Organizations in USDA Programs: 7 CFR part 16 would be amended to remove the written notice and alternative provider provisions."
    - "Religious groups that hand out federal food aid must now tell people their rights and offer a referral elsewhere. USDA considers that an unfair burden. It would delete both duties."
    - "People getting aid from a religious group would no longer be told that they can go elsewhere."
    - "Give faith-based organizations more freedom, by repealing the notice and referral rules."
    - "scrap referral rule for religious charities"
    - "Do you agree with dropping the beneficiary notices that only religious providers must give?"
    - "Pursuant to Executive Order 13831, the Department would eliminate administrative burdens imposed solely on faith-based partners."
    - "Roll back safeguards for users of religious social services and widen the providers' autonomy."
    - "Many USDA programs are run through ministries. The rule would make it easier for them to take public money, with fewer obligations to clients."
    - "Cut the paperwork for churches that run federally funded food programs."
  names: ["repealing the referral requirement", "regulatory relief for religious charities", "ending written notices of clients' rights", "more freedom for faith-based grantees", "USDA's rule on religious organizations", "removing beneficiary protections"]
  reversed: ["the right to an alternative provider", "making religious providers tell clients their rights", "keeping the notice and referral rules", "strict conditions on publicly funded religious groups"]
police-budget:
  proposal:
    - "Atlanta's police would get more money next year."
    - "Bigger APD budget"
    - "Pass the mayor's budget with the extra police funding intact."
    - "Do you support spending more on policing in Atlanta?"
    - "An ordinance adopting the Fiscal Year 2021 General Fund budget, including an increased appropriation for the Department of Police Services."
    - "Protesters have called for cuts to the police. The budget before the council does the opposite and adds about $13 million."
    - "Reject the calls to defund, and raise police spending instead."
    - "Put millions more into the police, leaving less for other city services."
    - "fund the police more"
    - "Should the city approve a budget that grows the police department's share?"
    - "The proposed spending plan enhances investment in public safety, supporting sworn officer compensation and retention."
    - "Pay for officers' raises with a larger police budget."
    - "The city is short of revenue and some departments face cuts. The police would be spared and would receive an increase."
    - "Stop officers leaving the force by boosting its funding."
  names: ["more money for APD", "higher police spending", "Atlanta's 2021 budget with its police increase", "investing more in law enforcement", "fully funding the police", "expanding the police budget"]
  reversed: ["cutting the APD budget", "divesting from policing", "withholding police funds", "spending on housing and health instead of police"]
electoral-reform:
  proposal:
    - "Each party's share of seats in Parliament would match its share of the vote."
    - "Proportional representation for Canada"
    - "Get rid of first-past-the-post."
    - "Should MPs be elected by a proportional system?"
    - "The Special Committee invites submissions on amending the Canada Elections Act to substitute a proportional model for single-member plurality."
    - "A party can now win a majority in Ottawa with under 40 percent of the vote. The proposal is to change the system so that seats follow votes."
    - "End winner-take-all elections and make every vote count toward the result."
    - "Bring in a mixed-member or transferable vote system, dropping the one we use today."
    - "change how canada votes"
    - "Is it time to abandon the way Canadians have always elected their MPs?"
    - "The federal electoral framework would be modernized to reduce distortion between voter intention and seat allocation."
    - "Parties could no longer take all the power with a minority of the votes."
    - "Canada has used the same voting method since Confederation. It would be retired in favour of one that gives smaller parties seats in line with their support."
    - "Give voters a House of Commons that mirrors how they voted."
  names: ["proportional representation", "abolishing first-past-the-post", "a new federal voting system", "matching seats to votes", "ending winner-take-all elections", "switching to PR"]
  reversed: ["single-member plurality voting", "the electoral status quo", "retaining FPTP", "rejecting proportional representation"]
basic-income:
  proposal:
    - "Every adult would get a regular payment from the government, with no strings attached."
    - "UBI for Aotearoa"
    - "Abolish means tests and benefit sanctions by paying everyone the same amount."
    - "Should all Kiwis receive a guaranteed income, whether or not they work?"
    - "Views are sought on a universal, non-withdrawable transfer, delivered through the tax system, that would supersede main working-age benefits."
    - "Work is becoming less secure and the welfare system is complicated. The idea is to pay everybody enough for the basics, funded from tax."
    - "Scrap the current benefit system and introduce a citizen's income."
    - "Guarantee everyone an income floor, and do away with most targeted welfare."
    - "basic income nz"
    - "Would you vote for an unconditional weekly payment to every resident?"
    - "Eligibility assessment and work obligations would be discontinued in favour of a flat-rate entitlement for all adults."
    - "Nobody would have to prove to Work and Income that they are poor in order to get money."
    - "New Zealand already pays superannuation to older people regardless of income. A similar payment would be extended to all adults."
    - "Give everyone free money to live on."
  names: ["universal basic income", "an unconditional payment for every adult", "a guaranteed income for all Kiwis", "replacing benefits with a UBI", "a citizen's dividend", "ending means testing through a universal payment"]
  reversed: ["keeping welfare means-tested", "targeted benefits instead of a UBI", "dropping the basic income idea", "paying support only with conditions attached"]
peanut-ban:
  proposal:
    - "Make flying safe for people with severe peanut allergies."
    - "Peanut-free flights"
    - "Take peanuts off the in-flight menu."
    - "Should airlines be forbidden to hand out peanuts?"
    - "DOT seeks comment on prohibiting the service of peanut products on covered carriers as an accommodation under the Air Carrier Access Act."
    - "An allergic reaction in midair can be fatal, with no hospital nearby. The government is considering a ban on peanuts in the cabin."
    - "Passengers would no longer get peanuts as a snack."
    - "End peanut service and offer snacks that allergic travelers can sit next to."
    - "no peanuts on planes"
    - "Do you support peanut-free cabins?"
    - "Carriers would be required to discontinue peanut service to improve access for individuals with severe allergies."
    - "Protect allergic children by keeping peanuts off aircraft."
    - "Each airline now decides whether to serve peanuts. A federal rule would take that choice away."
    - "Give allergy sufferers the assurance of a cabin without peanuts."
  names: ["peanut-free air travel", "prohibiting peanut snacks on aircraft", "protecting allergic passengers from peanuts", "ending in-flight peanut service", "federal limits on airline peanuts", "removing peanuts from planes"]
  reversed: ["peanuts as an airline snack", "the freedom to eat peanuts on board", "letting airlines decide about peanuts", "rejecting the peanut ban"]
alcohol-facts:
  proposal:
    - "Drinkers would be able to see the calories, carbs and alcohol in each serving."
    - "Nutrition panels for alcohol"
    - "Stop selling beer, wine and liquor without nutrition information."
    - "Should a bottle of wine show its calories as food does?"
    - "TTB proposes to require per-serving disclosure of alcohol, calorie and nutrient content on wines, distilled spirits and malt beverages under the FAA Act."
    - "Nearly all packaged food has a nutrition panel, while most alcohol has none. This rule would add one, with five years to comply."
    - "End alcohol's exemption from nutrition labeling and require a standard panel."
    - "Producers could no longer choose to leave calorie counts off their drinks."
    - "calorie labels on booze"
    - "Are you for compulsory Alcohol Facts labels?"
    - "Industry members would be obliged to display a standardized statement of serving size, servings per container and fluid ounces of pure ethyl alcohol."
    - "Tell consumers what they are drinking, and do away with optional disclosure."
    - "Serving facts on alcohol have been voluntary since 2013 and few brands give them. The Treasury would make them the law."
    - "Make wineries, breweries and distilleries print nutrition facts."
  names: ["mandatory calorie counts on alcohol", "TTB Notice 237", "a serving facts panel on drinks", "ending alcohol's nutrition label exemption", "disclosing nutrients in beer and wine", "per-serving alcohol labeling"]
  reversed: ["selling alcohol without nutrition facts", "withdrawing Notice 237", "exempting drinks from calorie labels", "letting producers choose whether to list nutrients"]
snap-work:
  proposal:
    - "Adults who can work would need a job or training to keep getting food stamps."
    - "Stricter SNAP time limits"
    - "End the waivers that let childless adults stay on food aid without working."
    - "Should it be harder for states to waive the SNAP work rule?"
    - "FNS is considering narrowing the criteria under 7 CFR 273.24 for waiving the ABAWD time limit, in order to promote self-sufficiency."
    - "Adults without children can get food stamps for only three months in three years unless they work. States can suspend this where jobs are scarce. USDA wants to curb that."
    - "Take food assistance away from jobless adults after three months."
    - "Move more SNAP recipients into jobs by closing off state exemptions."
    - "work for food stamps"
    - "Do you agree that fit adults should lose SNAP if they do not work 20 hours a week?"
    - "The Department would strengthen workforce engagement among able-bodied participants through more consistent application of the statutory time limit."
    - "Limit state waivers and encourage people on food aid to find employment."
    - "Unemployment is low, yet many areas are still exempt from SNAP's work rule. The proposal would enforce it there too."
    - "Expect work in return for nutrition benefits."
  names: ["restricting ABAWD waivers", "enforcing the three-month SNAP limit", "making food aid conditional on work", "ending state work waivers", "cutting off SNAP for adults who do not work", "tougher work rules for food assistance"]
  reversed: ["state waivers of the SNAP time limit", "food aid regardless of employment", "abolishing the three-month limit", "keeping SNAP for unemployed adults"]
