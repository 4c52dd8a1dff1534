# Texts of each kind in the stance training mixtures. VAST has 1,845 training comments.
# NAME-N is for round N of a preset. research/corpora/mixture.py explains each key.
fast:
  vast: 5535
  arc: 0
  ibm: 1700
  perspectrum: 1400
  wikipedia: 400
  written: 1340
  joined: 700
  buried: 250
  bare: 0
  max_targets: 24
  fresh_off_topic: true
  written_files: [consultations, posts]
  seed: 0
fast-2:
  vast: 1845
  arc: 0
  ibm: 400
  perspectrum: 300
  wikipedia: 60
  written: 2300
  joined: 400
  buried: 100
  bare: 110
  max_targets: 24
  fresh_off_topic: true
  written_files: &second [camps, claims, consultations, contrasts, posts, worldviews]
  seed: 1
accurate:
  vast: 1845
  arc: 0
  ibm: 400
  perspectrum: 350
  wikipedia: 100
  written: 670
  joined: 200
  buried: 80
  bare: 55
  max_targets: 2
  fresh_off_topic: false
  written_files: [consultations, posts]
  seed: 0
accurate-2:
  vast: 1845
  arc: 0
  ibm: 300
  perspectrum: 300
  wikipedia: 50
  written: 1400
  joined: 100
  buried: 80
  bare: 30
  max_targets: 2
  max_short_targets: 3
  fresh_off_topic: false
  written_files: *second
  seed: 1
accurate-3:
  vast: 1845
  arc: 0
  ibm: 300
  perspectrum: 300
  wikipedia: 50
  written: 2000
  joined: 80
  buried: 80
  bare: 30
  max_targets: 3
  fresh_off_topic: false
  written_files: [consultations, elections, hearings, movements, opposites, policies]
  off_topic_share: 0.15
  seed: 2
accurate-4:
  vast: 900
  arc: 0
  ibm: 120
  perspectrum: 120
  wikipedia: 40
  written: 350
  joined: 50
  buried: 70
  bare: 30
  max_targets: 2
  fresh_off_topic: false
  off_topic_share: 0.15
  real: 1500
  passages: 650
  replies: 2250
  motions: 300
  wordings: 1
  short_wordings: 2
  pstance: 100
  tweets: 650
  written_files: &third [camps, claims, consultations, contrasts, elections, hearings, movements,
    opposites, policies, posts, worldviews]
  reply_files: &first_replies [emails, missing-sides, repeals-*, rollbacks, schemes]
  seed: 3
fast-3:
  vast: 900
  arc: 0
  ibm: 100
  perspectrum: 80
  wikipedia: 30
  written: 350
  joined: 60
  buried: 70
  bare: 40
  max_targets: 6
  fresh_off_topic: true
  real: 1400
  passages: 500
  replies: 2100
  motions: 250
  wordings: 4
  short_wordings: 3
  pstance: 50
  tweets: 700
  written_files: *third
  reply_files: *first_replies
  seed: 2
fast-4:
  vast: 700
  ibm: 150
  perspectrum: 100
  wikipedia: 30
  written: 250
  joined: 40
  buried: 50
  bare: 30
  max_targets: 6
  fresh_off_topic: true
  real: 900
  passages: 300
  replies: 1700
  motions: 250
  wordings: 4
  short_wordings: 3
  tweets: 500
  written_files: *third
  reply_files: *first_replies
  seed: 3
# For `python -m research ask`: the texts that `accurate` labels for round 4 of `fast`.
fast-4-questions:
  real: 2900
  pstance: 3500
  vast: 3000
  seed: 3
# Every labelled source, with the further wordings of each proposal.
fast-5:
  vast: 3690
  ibm: 2500
  perspectrum: 2500
  wikipedia: 200
  written: 4300
  joined: 500
  buried: 400
  bare: 100
  max_targets: 24
  fresh_off_topic: true
  off_topic_share: 0.15
  real: 4000
  passages: 1800
  replies: 17000
  motions: 2000
  wordings: 5
  short_wordings: 5
  varied_wordings: true
  pstance: 300
  tweets: 1500
  reply_files: &second_replies [emails, government, health, housing, learning, markets,
    missing-sides, repeals-*, resources, rollbacks, schemes, services]
  seed: 4
# For `python -m research teach-posts`: the posts that the large DeBERTa labels.
implied-posts:
  real: 1
  tweets: 700
  written: 1100
  seed: 5
implied-posts-2:
  real: 1
  tweets: 700
  written: 1100
  seed: 6
implied-posts-fast:
  real: 1
  tweets: 1200
  written: 1800
  seed: 7
# Neutrals on the subject, loaded wordings and counter-motions.
accurate-5:
  vast: 600
  ibm: 80
  perspectrum: 80
  wikipedia: 30
  written: 450
  joined: 30
  buried: 40
  bare: 30
  max_targets: 1
  max_short_targets: 2
  off_topic_share: 0.05
  real: 800
  passages: 200
  replies: 2700
  more_replies: 2350
  narrow: 1900
  motions: 150
  varied_wordings: true
  slanted_wordings: true
  reply_files: *second_replies
  more_reply_files: &third_replies [counter-motions, ideas, surveys]
  seed: 5
# Mostly real comments, since round 5 alone calls too many of them neutral.
accurate-6:
  vast: 1300
  ibm: 60
  perspectrum: 60
  wikipedia: 20
  written: 300
  joined: 20
  buried: 40
  bare: 30
  max_targets: 1
  max_short_targets: 2
  off_topic_share: 0.05
  real: 2300
  passages: 450
  replies: 2300
  more_replies: 1100
  narrow: 300
  motions: 100
  tweets: 300
  varied_wordings: true
  slanted_wordings: true
  reply_files: *second_replies
  more_reply_files: *third_replies
  seed: 6
# The data of `accurate`'s last two rounds.
fast-6:
  vast: 1500
  ibm: 400
  perspectrum: 400
  wikipedia: 40
  written: 1500
  joined: 100
  buried: 80
  bare: 40
  max_targets: 8
  fresh_off_topic: true
  off_topic_share: 0.1
  real: 2300
  passages: 300
  replies: 5500
  more_replies: 2600
  narrow: 200
  motions: 400
  wordings: 4
  short_wordings: 3
  varied_wordings: true
  slanted_wordings: true
  tweets: 1000
  reply_files: *second_replies
  more_reply_files: *third_replies
  seed: 5
smoke:
  vast: 96
  arc: 8
  ibm: 16
  perspectrum: 16
  wikipedia: 8
  written: 8
  joined: 8
  buried: 8
  bare: 2
  max_targets: 24
  fresh_off_topic: true
  replies: 8
  motions: 8
  seed: 0
