# Texts of each kind in the stance training mixtures. VAST has 1,845 training comments.
fast:
  vast: 5535
  arc: 0
  ibm: 1700
  perspectrum: 1400
  wikipedia: 400
  written: 1340
  joined: 700
  buried: 250
  max_targets: 24
  seed: 0
