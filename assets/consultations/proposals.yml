# What each file of real comments answers, in the ways that a user might put it.
# `reversed` targets take the opposite label. `dev` proposals are never trained on.
stem-opt:
  proposal:
    - Let foreign graduates in science and engineering work in the US for longer after their degree.
    - DHS proposes to extend Optional Practical Training (OPT) for F-1 students with STEM degrees by 24 months.
  names: [letting foreign STEM graduates work in the US for longer, the STEM OPT extension]
  question: Should international students be allowed to stay and work for longer?
  reversed: [ending the OPT programme, sending foreign graduates home]
school-boundaries-a:
  proposal:
    - Option A would redraw the county's school boundaries and move some neighbourhoods to other schools.
    - The school board proposes new attendance areas, called Option A.
  names: [redrawing the school boundaries as in Option A, Option A]
  question: Should the board adopt Option A?
  reversed: [rejecting Option A]
school-boundaries-b:
  proposal:
    - Option B would redraw the county's school boundaries and move some neighbourhoods to other schools.
    - The school board proposes new attendance areas, called Option B.
  names: [redrawing the school boundaries as in Option B, Option B]
  question: Should the board adopt Option B?
  reversed: [rejecting Option B]
transport-projects:
  proposal: ["{project}", "The region's transport plan would fund this: {project}"]
  names: ["{project}", the project]
  question: Should the region fund this project?
  reversed: [cancelling the project]
airline-rights:
  proposal:
    - Give airline passengers more rights on tarmac delays, overbooking, refunds and hidden fees.
    - The Department of Transportation proposes stricter consumer protection rules for airlines.
  names: [stricter rules on how airlines treat passengers, the passenger rights rule]
  question: Should the government require airlines to treat passengers better?
  reversed: [leaving airlines to set their own policies, deregulating airlines]
mortgage-servicing:
  proposal:
    - Make mortgage servicers send clear statements, correct errors and help borrowers before foreclosure.
    - The CFPB proposes new consumer protection rules for mortgage servicing.
  names: [stricter rules for mortgage servicers, the mortgage servicing rule]
  question: Should mortgage servicers face tougher rules?
  reversed: [leaving mortgage servicers alone]
alcohol-allergens:
  proposal:
    - Require labels on wine, beer and spirits to list major food allergens.
    - TTB Notice No. 238 would make allergen disclosure mandatory for alcohol beverages.
  names: [requiring allergen labels on alcoholic drinks, allergen labelling]
  question: Should alcohol labels have to disclose allergens?
  reversed: [keeping allergen labels on alcohol voluntary, withdrawing the allergen rule]
commercial-surveillance:
  proposal:
    - Limit how companies collect, use and sell people's personal data.
    - The FTC is considering rules to crack down on commercial surveillance and lax data security.
  names: [restricting the collection and sale of personal data, new privacy rules]
  question: Should the FTC restrict commercial surveillance?
  reversed: [commercial surveillance, letting companies collect personal data freely]
rodenticides:
  proposal:
    - Ban anticoagulant rat poisons.
    - The EPA is reviewing the registration of anticoagulant rodenticides, and may cancel or restrict it.
  names: [taking anticoagulant rat poisons off the market, a rodenticide ban]
  question: Should the EPA ban these rat poisons?
  reversed: [anticoagulant rodenticides, keeping rat poisons on sale]
snap-utility:
  proposal:
    - Cap the utility allowance in food stamps, which would cut benefits for many households.
    - USDA would replace the states' own SNAP heating and cooling allowances with one national formula.
  names: [cutting SNAP benefits by capping utility allowances, the SNAP utility rule]
  question: Should USDA standardize the SNAP utility allowance?
  reversed: [today's SNAP benefits, letting states set their own utility allowances]
coal-ash:
  proposal:
    - Roll back the rules on how power plants store and dispose of coal ash.
    - The EPA would revise its coal combustion residuals rule to give utilities more flexibility.
  names: [loosening the rules on coal ash, the coal ash rollback]
  question: Should the EPA relax its coal ash rules?
  reversed: [clean water protections against coal ash, keeping strict coal ash rules]
faith-based:
  proposal:
    - Remove the duty of faith-based service providers to tell clients of their rights and of alternatives.
    - USDA would lift notice and referral requirements from faith-based organizations that it funds.
  names: [dropping the rules for faith-based providers, the faith-based providers rule]
  question: Should publicly funded faith-based providers face fewer rules?
  reversed: [today's protections for clients of faith-based providers]
police-budget:
  proposal:
    - Adopt a city budget that raises police funding.
    - The Atlanta City Council is voting on the 2021 budget, which adds millions for the police department.
  names: [raising the police department's funding, the police budget increase]
  question: Should the council give the police more money?
  reversed: [defunding the police, moving police money to community services]
electoral-reform:
  proposal:
    - Replace first-past-the-post with a proportional voting system.
    - Canada would abolish its present voting system for federal elections.
  names: [replacing first-past-the-post with proportional representation, electoral reform]
  question: Should Canada change its voting system?
  reversed: [first-past-the-post, keeping the current voting system]
basic-income:
  proposal:
    - Pay every New Zealander a universal basic income.
    - Replace means-tested benefits with one unconditional payment to all adults.
  names: [introducing a universal basic income, a UBI]
  question: Should New Zealand introduce a basic income?
  reversed: [rejecting a basic income]
peanut-ban:
  dev: true
  proposal:
    - Stop airlines from serving peanuts on flights.
    - The Department of Transportation may restrict or ban peanuts on aircraft to protect allergic travellers.
  names: [banning peanuts on flights, the peanut ban]
  question: Should peanuts be banned on planes?
  reversed: [serving peanuts on flights]
alcohol-facts:
  dev: true
  proposal:
    - Require a label with calories, nutrients and alcohol content on wine, beer and spirits.
    - TTB Notice No. 237 would make an Alcohol Facts statement mandatory.
  names: [requiring nutrition labels on alcoholic drinks, Alcohol Facts labels]
  question: Should alcohol have to carry a nutrition label?
  reversed: [keeping nutrition labels on alcohol voluntary]
snap-work:
  dev: true
  proposal:
    - Cut off food stamps for able-bodied adults who don't work, by ending state waivers.
    - USDA is reviewing waivers of the SNAP time limit for adults without dependents, and may restrict them.
  names: [tightening work requirements for food stamps, SNAP work requirements]
  question: Should able-bodied adults have to work to get food stamps?
  reversed: [food stamps without a work requirement]
