title: spacy-stance
description: >-
  Rebuilds the shipped models from public data. Override a variable with
  `spacy project run all . --vars.gpu_id 0`.

vars:
  gpu_id: -1
  # A folder laid out like assets/data, to copy from instead of downloading.
  mirror: ""
  # For tuning and scoring. On the x86 CPU that made the shipped models, auto is int8.
  precision: auto
  accurate_precision: auto
  # For every round. auto is bfloat16 on hardware that has it, else int8 where faster, else float32.
  training_precision: auto
  # The share of each round's steps to train. Under 1, the shipped weights are left as they are.
  budget: 1
  # What both stance presets are calibrated on. FILE@N is a file's first N docs.
  # A set without neutrals doesn't belong here: it would make the presets say neutral too seldom.
  stance_dev: >-
    corpus/vast-dev.spacy@130 corpus/semeval-dev.spacy@200 corpus/short-dev.spacy@60
    corpus/comments-dev.spacy corpus/replies-dev.spacy@200
  # For each round of the smoke workflow.
  smoke_steps: 30
  # For the papers.
  seeds: 5
  encoders: --encoder FacebookAI/roberta-base --encoder google-bert/bert-base-uncased

directories: [assets, configs]

workflows:
  all: [
    fetch, convert,
    mix-accurate, teach-accurate, train-accurate, tune-accurate, evaluate-accurate, package-accurate,
    mix-fast, teach-fast, train-fast, tune-fast, evaluate-fast, package-fast,
    teach-values, train-values, tune-values, evaluate-values, package-values,
    train-values-small, tune-values-small, evaluate-values-small, package-values-small,
    train-reasons, tune-reasons, evaluate-reasons, package-reasons,
    train-headings, package-headings,
    wheel,
  ]
  data: [fetch, convert, mix-accurate, mix-fast]
  paper-stance: [fetch, convert, convert-paper, stance-ablation, stance-plot]
  paper-values: [fetch, convert, convert-paper, values-ensemble, values-encoders]

commands:
  - name: fetch
    help: Fetch the data sets and verify their checksums.
    script:
      - python -m research fetch --mirror "${vars.mirror}"

  - name: convert
    help: Write the dev and test sets, and the training sets of values and reasons.
    script:
      - python -m research convert
    deps: [assets/data, assets/written, assets/consultations, assets/reasons]
    outputs:
      - corpus/vast-dev.spacy
      - corpus/vast-test.spacy
      - corpus/semeval-dev.spacy
      - corpus/semeval-test.spacy
      - corpus/short-dev.spacy
      - corpus/comments-dev.spacy
      - corpus/letters-dev.spacy
      - corpus/replies-dev.spacy
      - corpus/wordings-dev.spacy
      - corpus/loaded-dev.spacy
      - corpus/counter-dev.spacy
      - corpus/cofe-dev.spacy
      - corpus/handeset-dev.spacy
      - corpus/values-train.spacy
      - corpus/values-dev.spacy
      - corpus/values-test.spacy
      - corpus/premises-test.spacy
      - corpus/argkp-dev.spacy
      - corpus/argkp-test.spacy
      - corpus/reasons-train.spacy
      - corpus/reasons-trial.spacy
      - corpus/reasons-dev.spacy
      - corpus/reasons-test.spacy

  - name: mix-accurate
    help: Build the training mixtures of `accurate`, and prove that they hold no dev or test text.
    script:
      - python -m research mix accurate corpus/accurate-train.spacy
      - python -m research mix accurate-2 corpus/accurate-2-train.spacy
      - python -m research mix accurate-3 corpus/accurate-3-train.spacy
      - python -m research mix accurate-4 corpus/accurate-4-train.spacy
      - python -m research mix accurate-5 corpus/accurate-5/mixture.spacy
      - python -m research mix accurate-6 corpus/accurate-6/mixture.spacy
    deps: [assets/data, assets/written, assets/consultations, assets/tweet-targets.jsonl, configs/mixtures.yml]
    outputs: [corpus/accurate-train.spacy, corpus/accurate-2-train.spacy, corpus/accurate-3-train.spacy, corpus/accurate-4-train.spacy, corpus/accurate-5/mixture.spacy, corpus/accurate-6/mixture.spacy]

  - name: teach-accurate
    help: Have a large DeBERTa label posts toward targets that they don't name.
    script:
      - python -m research teach-posts implied-posts corpus/accurate-5/taught.spacy --precision ${vars.accurate_precision} --budget ${vars.budget}
      - python -m research teach-posts implied-posts-2 corpus/accurate-6/taught.spacy --precision ${vars.accurate_precision} --budget ${vars.budget}
    deps: [assets/data, assets/written, assets/tweet-targets.jsonl, configs/mixtures.yml]
    outputs: [corpus/accurate-5/taught.spacy, corpus/accurate-6/taught.spacy]

  - name: train-accurate
    help: Train `accurate`. Run it again to resume.
    script:
      - python -m research train configs/stance-accurate.cfg --budget ${vars.budget} --training-precision ${vars.training_precision} --gpu-id ${vars.gpu_id}
    deps: [configs/stance-accurate.cfg, corpus/accurate-train.spacy, corpus/accurate-2-train.spacy, corpus/accurate-3-train.spacy, corpus/accurate-4-train.spacy, corpus/accurate-5/mixture.spacy, corpus/accurate-5/taught.spacy, corpus/accurate-6/mixture.spacy, corpus/accurate-6/taught.spacy]
    outputs: [training/accurate-2/model-last, training/accurate-4/model-last, training/accurate-6/blended]

  - name: tune-accurate
    help: Fit the calibration of `accurate` on dev data.
    script:
      - >-
        python -m spacy_stance.cli tune training/accurate-6/blended training/accurate-6/tuned
        ${vars.stance_dev} --precision ${vars.accurate_precision} --half --gpu-id ${vars.gpu_id}
    deps: [training/accurate-6/blended, corpus/vast-dev.spacy, corpus/semeval-dev.spacy, corpus/short-dev.spacy, corpus/comments-dev.spacy, corpus/replies-dev.spacy]
    outputs: [training/accurate-6/tuned]

  - name: evaluate-accurate
    help: Score `accurate` on the test sets.
    script:
      - >-
        python -m research evaluate training/accurate-6/tuned metrics/accurate.json
        corpus/vast-test.spacy corpus/semeval-test.spacy
        --precision ${vars.accurate_precision} --gpu-id ${vars.gpu_id}
    deps: [training/accurate-6/tuned, corpus/vast-test.spacy, corpus/semeval-test.spacy]
    outputs: [metrics/accurate.json]

  - name: package-accurate
    help: Replace the shipped `accurate` and its card.
    script:
      - >-
        python -m research package training/accurate-6/tuned metrics/accurate.json
        assets/cards/accurate.md spacy_stance/trained/accurate
    deps: [training/accurate-6/tuned, metrics/accurate.json, assets/cards/accurate.md]
    outputs: [spacy_stance/trained/accurate]

  - name: mix-fast
    help: Build the training mixtures of `fast`, and prove that they hold no dev or test text.
    script:
      - python -m research mix fast corpus/fast-train.spacy
      - python -m research mix fast-2 corpus/fast-2/mixture.spacy
      - python -m research mix fast-3 corpus/fast-3-train.spacy
      - python -m research mix fast-4 corpus/fast-4/mixture.spacy
      - python -m research mix fast-5 corpus/fast-5-train.spacy
      - python -m research mix fast-6 corpus/fast-6/mixture.spacy
      - python -m research ask fast-4-questions corpus/fast-4-questions.spacy
    deps: [assets/data, assets/written, assets/consultations, assets/tweet-targets.jsonl, configs/mixtures.yml]
    outputs: [corpus/fast-train.spacy, corpus/fast-2/mixture.spacy, corpus/fast-3-train.spacy, corpus/fast-4/mixture.spacy, corpus/fast-5-train.spacy, corpus/fast-6/mixture.spacy, corpus/fast-4-questions.spacy]

  - name: teach-fast
    help: Have `accurate` label single sentences and short real texts for `fast`, and a large DeBERTa posts.
    script:
      - >-
        python -m research teach training/accurate-2/model-last corpus/fast-2/mixture.spacy
        corpus/fast-2/taught.spacy --config configs/stance.cfg
        --precision ${vars.accurate_precision} --gpu-id ${vars.gpu_id}
      - >-
        python -m research answer training/accurate-4/model-last corpus/fast-4-questions.spacy
        corpus/fast-4/taught.spacy --config configs/stance.cfg
        --precision ${vars.accurate_precision} --gpu-id ${vars.gpu_id}
      - python -m research teach-posts implied-posts-fast corpus/fast-6/taught.spacy --precision ${vars.accurate_precision} --budget ${vars.budget}
    deps: [configs/stance.cfg, configs/mixtures.yml, training/accurate-2/model-last, training/accurate-4/model-last, corpus/fast-2/mixture.spacy, corpus/fast-4-questions.spacy]
    outputs: [corpus/fast-2/taught.spacy, corpus/fast-4/taught.spacy, corpus/fast-6/taught.spacy]

  - name: train-fast
    help: Train `fast`. Run it again to resume.
    script:
      - python -m research train configs/stance.cfg --budget ${vars.budget} --training-precision ${vars.training_precision} --gpu-id ${vars.gpu_id}
    deps: [configs/stance.cfg, corpus/fast-train.spacy, corpus/fast-2/mixture.spacy, corpus/fast-2/taught.spacy, corpus/fast-3-train.spacy, corpus/fast-4/mixture.spacy, corpus/fast-4/taught.spacy, corpus/fast-5-train.spacy, corpus/fast-6/mixture.spacy, corpus/fast-6/taught.spacy]
    outputs: [training/fast-6/blended]

  - name: tune-fast
    help: Fit the calibration of `fast` on dev data.
    script:
      - >-
        python -m spacy_stance.cli tune training/fast-6/blended training/fast-6/tuned
        ${vars.stance_dev} --precision ${vars.precision} --half --gpu-id ${vars.gpu_id}
    deps: [training/fast-6/blended, corpus/vast-dev.spacy, corpus/semeval-dev.spacy, corpus/short-dev.spacy, corpus/comments-dev.spacy, corpus/replies-dev.spacy]
    outputs: [training/fast-6/tuned]

  - name: evaluate-fast
    help: Score `fast` on the test sets.
    script:
      - >-
        python -m research evaluate training/fast-6/tuned metrics/fast.json
        corpus/vast-test.spacy corpus/semeval-test.spacy
        --precision ${vars.precision} --gpu-id ${vars.gpu_id}
    deps: [training/fast-6/tuned, corpus/vast-test.spacy, corpus/semeval-test.spacy]
    outputs: [metrics/fast.json]

  - name: package-fast
    help: Replace the shipped `fast` and its card.
    script:
      - >-
        python -m research package training/fast-6/tuned metrics/fast.json
        assets/cards/fast.md spacy_stance/trained/fast
    deps: [training/fast-6/tuned, metrics/fast.json, assets/cards/fast.md]
    outputs: [spacy_stance/trained/fast]

  - name: teach-values
    help: Train two values models, and have them label arguments and comments together.
    script:
      - python -m research train configs/values.cfg --round 1 --budget ${vars.budget} --training-precision ${vars.training_precision} --gpu-id ${vars.gpu_id}
      - python -m research train configs/values.cfg --round 2 --budget ${vars.budget} --training-precision ${vars.training_precision} --gpu-id ${vars.gpu_id}
      - python -m research train configs/values-peer.cfg --budget ${vars.budget} --training-precision ${vars.training_precision} --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_stance.cli tune training/values-2/model-last training/values-2/tuned
        corpus/values-dev.spacy --precision ${vars.precision} --half --gpu-id ${vars.gpu_id}
      - >-
        python -m spacy_stance.cli tune training/values-peer/model-last training/values-peer/tuned
        corpus/values-dev.spacy --precision ${vars.precision} --half --gpu-id ${vars.gpu_id}
      - >-
        python -m research teach-values training/values-2/tuned training/values-peer/tuned
        corpus/values-taught/taught.spacy --beside corpus/values-train.spacy
        --precision ${vars.precision} --gpu-id ${vars.gpu_id}
    deps: [configs/values.cfg, configs/values-peer.cfg, corpus/values-train.spacy, corpus/values-dev.spacy, assets/data, assets/consultations]
    outputs: [corpus/values-taught/taught.spacy]

  - name: train-values
    help: Train `values`. Run it again to resume.
    script:
      - python -m research train configs/values.cfg --budget ${vars.budget} --training-precision ${vars.training_precision} --gpu-id ${vars.gpu_id}
    deps: [configs/values.cfg, corpus/values-train.spacy, corpus/values-taught/taught.spacy]
    outputs: [training/values-3/model-last]

  - name: tune-values
    help: Fit the thresholds and calibration of `values` on dev data.
    script:
      - >-
        python -m spacy_stance.cli tune training/values-3/model-last training/values-3/tuned
        corpus/values-dev.spacy --precision ${vars.precision} --half --gpu-id ${vars.gpu_id}
    deps: [training/values-3/model-last, corpus/values-dev.spacy]
    outputs: [training/values-3/tuned]

  - name: evaluate-values
    help: Score `values` on the test sets.
    script:
      - >-
        python -m research evaluate training/values-3/tuned metrics/values.json
        corpus/values-test.spacy corpus/premises-test.spacy
        --precision ${vars.precision} --gpu-id ${vars.gpu_id}
    deps: [training/values-3/tuned, corpus/values-test.spacy, corpus/premises-test.spacy]
    outputs: [metrics/values.json]

  - name: package-values
    help: Replace the shipped `values` and its card.
    script:
      - >-
        python -m research package training/values-3/tuned metrics/values.json
        assets/cards/values.md spacy_stance/trained/values
    deps: [training/values-3/tuned, metrics/values.json, assets/cards/values.md]
    outputs: [spacy_stance/trained/values]

  - name: train-values-small
    help: Train `values-small`. Run it again to resume.
    script:
      - python -m research train configs/values-small.cfg --budget ${vars.budget} --training-precision ${vars.training_precision} --gpu-id ${vars.gpu_id}
    deps: [configs/values-small.cfg, corpus/values-taught/taught.spacy]
    outputs: [training/values-small/model-last]

  - name: tune-values-small
    help: Fit the thresholds and calibration of `values-small` on dev data.
    script:
      - >-
        python -m spacy_stance.cli tune training/values-small/model-last training/values-small/tuned
        corpus/values-dev.spacy --precision ${vars.precision} --half --gpu-id ${vars.gpu_id}
    deps: [training/values-small/model-last, corpus/values-dev.spacy]
    outputs: [training/values-small/tuned]

  - name: evaluate-values-small
    help: Score `values-small` on the test sets.
    script:
      - >-
        python -m research evaluate training/values-small/tuned metrics/values-small.json
        corpus/values-test.spacy corpus/premises-test.spacy
        --precision ${vars.precision} --gpu-id ${vars.gpu_id}
    deps: [training/values-small/tuned, corpus/values-test.spacy, corpus/premises-test.spacy]
    outputs: [metrics/values-small.json]

  - name: package-values-small
    help: Replace the shipped `values-small` and its card.
    script:
      - >-
        python -m research package training/values-small/tuned metrics/values-small.json
        assets/cards/values-small.md spacy_stance/trained/values-small
    deps: [training/values-small/tuned, metrics/values-small.json, assets/cards/values-small.md]
    outputs: [spacy_stance/trained/values-small]

  - name: train-reasons
    help: Train `reasons`. Run it again to resume.
    script:
      - python -m research train configs/reasons.cfg --budget ${vars.budget} --training-precision ${vars.training_precision} --gpu-id ${vars.gpu_id}
      - python -m research refit-replies training/reasons/model-last
    deps: [configs/reasons.cfg, corpus/reasons-train.spacy]
    outputs: [training/reasons/model-last]

  - name: tune-reasons
    help: Choose the cuts of `reasons` on real dev comments.
    script:
      - >-
        python -m spacy_stance.cli tune training/reasons/model-last training/reasons/tuned
        corpus/reasons-dev.spacy --precision ${vars.precision} --half --gpu-id ${vars.gpu_id}
    deps: [training/reasons/model-last, corpus/reasons-dev.spacy]
    outputs: [training/reasons/tuned]

  - name: evaluate-reasons
    help: Score `reasons` on the test sets.
    script:
      - >-
        python -m research evaluate training/reasons/tuned metrics/reasons.json
        corpus/argkp-test.spacy corpus/reasons-test.spacy
        --precision ${vars.precision} --gpu-id ${vars.gpu_id}
    deps: [training/reasons/tuned, corpus/argkp-test.spacy, corpus/reasons-test.spacy]
    outputs: [metrics/reasons.json]

  - name: package-reasons
    help: Replace the shipped `reasons` and its card.
    script:
      - >-
        python -m research package training/reasons/tuned metrics/reasons.json
        assets/cards/reasons.md spacy_stance/trained/reasons
    deps: [training/reasons/tuned, metrics/reasons.json, assets/cards/reasons.md]
    outputs: [spacy_stance/trained/reasons]

  - name: fit-matcher
    help: Train a trial model without the dev subjects, and print the matcher's weights.
    script:
      - python -m research fit-matcher configs/reasons.cfg --gpu-id ${vars.gpu_id}
    deps: [configs/reasons.cfg, corpus/reasons-trial.spacy]

  - name: train-headings
    help: Train the writer of headings, on the CPU. Run it again to resume.
    script:
      - python -m research train-headings training/headings --budget ${vars.budget} --training-precision ${vars.training_precision}
    deps: [assets/data, assets/reasons]
    outputs: [training/headings]

  - name: package-headings
    help: Replace the shipped `headings` and its card.
    script:
      - python -m research package-headings training/headings assets/cards/headings.md spacy_stance/trained/headings
    deps: [training/headings, assets/cards/headings.md]
    outputs: [spacy_stance/trained/headings]

  - name: wheel
    help: Build the package into dist/.
    script:
      - python -m pip wheel --no-deps --wheel-dir dist .

  - name: convert-paper
    help: Write the papers' own training splits.
    script:
      - python -m research.papers --gpu-id ${vars.gpu_id} convert
    deps: [assets/data]
    outputs: [corpus/paper-stance-train.spacy, corpus/paper-stance-comments.spacy, corpus/paper-values-train.spacy]

  - name: stance-ablation
    help: Tables 3 and 4 of the stance paper.
    script:
      - python -m research.papers --gpu-id ${vars.gpu_id} ablation --seeds ${vars.seeds}

  - name: stance-plot
    help: Figure 2 of the stance paper.
    script:
      - python -m research.papers --gpu-id ${vars.gpu_id} plot

  - name: values-ensemble
    help: The 40 models of the values paper, their vote, the baselines and the run files.
    script:
      - python -m research.papers --gpu-id ${vars.gpu_id} ensemble

  - name: values-encoders
    help: Table 5 of the values paper.
    script:
      - python -m research.papers --gpu-id ${vars.gpu_id} encoders ${vars.encoders}

  - name: smoke
    help: Train, tune, score and package tiny models on invented data, with no download.
    script:
      - python -m research smoke --steps ${vars.smoke_steps} --gpu-id ${vars.gpu_id}

assets:
  - dest: assets/data/arc/arc_bodies.csv
    url: https://raw.githubusercontent.com/UKPLab/coling2018_fake-news-challenge/6446c4459b520b7f7713bc66117917e341d899dc/data/fnc-1/corpora/ARC/arc_bodies.csv
    checksum: "456b01f87a9b42a4ba0f3723895dac3b"
    sha256: "a13f62cf28248e00a7ccaba8be3c29619eac2f1185465ff83158e0fafa1235d1"
  - dest: assets/data/arc/arc_stances_test.csv
    url: https://raw.githubusercontent.com/UKPLab/coling2018_fake-news-challenge/6446c4459b520b7f7713bc66117917e341d899dc/data/fnc-1/corpora/ARC/arc_stances_test.csv
    checksum: "6b09394cf2da3e9cf22c0301666d2b44"
    sha256: "2390dc812b55a24b850d84f9afebccd938b6d076e27295e8e50643fbfeaebf01"
  - dest: assets/data/arc/arc_stances_train.csv
    url: https://raw.githubusercontent.com/UKPLab/coling2018_fake-news-challenge/6446c4459b520b7f7713bc66117917e341d899dc/data/fnc-1/corpora/ARC/arc_stances_train.csv
    checksum: "e93280f6f9a84644389c1eaec8a92e8f"
    sha256: "fde51ffbd30ae9f09118e48d289241a0f08f623d9c361e60e4220fe8c3c46f49"
  - dest: assets/data/argkp/arguments_dev.csv
    url: https://raw.githubusercontent.com/IBM/KPA_2021_shared_task/2f5e2d5ad5a387fe731da2f00b423ce1d845c5d2/kpm_data/arguments_dev.csv
    checksum: "02e39f5f49d748ec0b9792e26844a639"
    sha256: "e06b763c41606c3290ddfa414109b3d3d47331ddd322ff5e4dfa0079ec9afb1c"
  - dest: assets/data/argkp/arguments_test.csv
    url: https://raw.githubusercontent.com/IBM/KPA_2021_shared_task/2f5e2d5ad5a387fe731da2f00b423ce1d845c5d2/test_data/arguments_test.csv
    checksum: "c0d1db759d41e113a10e485080797ee6"
    sha256: "0e24e1733b15647d7e967970b8c887bcf6e17cd95e1bb80f65164b543ddaa573"
  - dest: assets/data/argkp/arguments_train.csv
    url: https://raw.githubusercontent.com/IBM/KPA_2021_shared_task/2f5e2d5ad5a387fe731da2f00b423ce1d845c5d2/kpm_data/arguments_train.csv
    checksum: "f867d64b165d4ef9720b05c53e52a835"
    sha256: "aa7eaa6b399bdc1b2b679e23185591c5bd59264234b1cba87a3c1df534db6235"
  - dest: assets/data/argkp/key_points_dev.csv
    url: https://raw.githubusercontent.com/IBM/KPA_2021_shared_task/2f5e2d5ad5a387fe731da2f00b423ce1d845c5d2/kpm_data/key_points_dev.csv
    checksum: "402b5c0846c5a1b9a1efcbfa767201fc"
    sha256: "328beb1551afa445518ff97c6e6706249e470571dcdc81b72713e5c05a6ff73c"
  - dest: assets/data/argkp/key_points_test.csv
    url: https://raw.githubusercontent.com/IBM/KPA_2021_shared_task/2f5e2d5ad5a387fe731da2f00b423ce1d845c5d2/test_data/key_points_test.csv
    checksum: "6665e6d7c8fdee4689144e7fb1c65225"
    sha256: "1d3d1fe6ad5a53b03727192371ac14709390d9b2f14047822371bdbc3dde4972"
  - dest: assets/data/argkp/key_points_train.csv
    url: https://raw.githubusercontent.com/IBM/KPA_2021_shared_task/2f5e2d5ad5a387fe731da2f00b423ce1d845c5d2/kpm_data/key_points_train.csv
    checksum: "62f3c6bc59a0172a450c7c521d6885dd"
    sha256: "dc9625378749b8e0f85ba9d5babec7823fa4d8c6a9da5906b42f3401c7feaf60"
  - dest: assets/data/argkp/labels_dev.csv
    url: https://raw.githubusercontent.com/IBM/KPA_2021_shared_task/2f5e2d5ad5a387fe731da2f00b423ce1d845c5d2/kpm_data/labels_dev.csv
    checksum: "f3882f1b277dcada1af52e2cbd045320"
    sha256: "d321711a07ca449bd1fe438fcfc55bfa478d2fdf7e8b74bd7a7394f17aff7fc4"
  - dest: assets/data/argkp/labels_test.csv
    url: https://raw.githubusercontent.com/IBM/KPA_2021_shared_task/2f5e2d5ad5a387fe731da2f00b423ce1d845c5d2/test_data/labels_test.csv
    checksum: "1aafb475ed573ca22ded0b021754816e"
    sha256: "6477cf10eeb7e60c315e46b28246df946df33101b98dac90fbb49e6ce0dceec3"
  - dest: assets/data/argkp/labels_train.csv
    url: https://raw.githubusercontent.com/IBM/KPA_2021_shared_task/2f5e2d5ad5a387fe731da2f00b423ce1d845c5d2/kpm_data/labels_train.csv
    checksum: "f4e38c1c27d1b6199008200c1a36509a"
    sha256: "e6d866cdd426f63e143e4e9aea1d33d5c3eb9f06777fc29508cf54e1810319ab"
  - dest: assets/data/handeset/HanDeSeT.csv
    url: https://raw.githubusercontent.com/MartinWehking/DeepSeminar/2d60d2a6b03a122599ed5a798a9af025ba2a12af/HanDeSeT.csv
    checksum: "515eb44f37a7514012acc439fc7c342d"
    sha256: "01db025df382524065edd7a07378708c8b704a51bbb90d3b93fad56e48345c0e"
  - dest: assets/data/ibm-argq30k/raw_test_all_onecol.csv
    url: https://raw.githubusercontent.com/chenyez/ZeroStance/96aa950ae54f3c8d0068c2d396d3c5a741fbbe8f/data/ibm30k/raw_test_all_onecol.csv
    checksum: "7f7e99add265a8fa611b49d3a2889fcc"
    sha256: "9553ccb9c4c74b6bb3b003cf1d02c3bbe9d37f1799b9c6be72448d76089a13c6"
  - dest: assets/data/ibm-argq30k/raw_train_all_onecol.csv
    url: https://raw.githubusercontent.com/chenyez/ZeroStance/96aa950ae54f3c8d0068c2d396d3c5a741fbbe8f/data/ibm30k/raw_train_all_onecol.csv
    checksum: "38ea6cf0ca480b5e83a80bc3adea0b07"
    sha256: "60d5e3817ae284528e504b3f509b436938fe8ab794e40f78128523f9ffb5e699"
  - dest: assets/data/ibm-argq30k/raw_val_all_onecol.csv
    url: https://raw.githubusercontent.com/chenyez/ZeroStance/96aa950ae54f3c8d0068c2d396d3c5a741fbbe8f/data/ibm30k/raw_val_all_onecol.csv
    checksum: "aa727e9380f9992ec8278d0f010dd99e"
    sha256: "9a92df0ab682765b60eef8e44f8bfbd9ff2c4d5135067c39b13970dcbc9aff56"
  - dest: assets/data/perspectrum/dataset_split_v1.0.json
    url: https://raw.githubusercontent.com/CogComp/perspectrum/b42c27b85f20f2a35c0a0895698fa242ccf160ab/data/dataset/dataset_split_v1.0.json
    checksum: "c2c165f1ad97b1fef91c34819020c8ce"
    sha256: "5ba5296f6e5956c44a2fd014b15a3f7c10b9a253451162932acaf217f20cd7da"
  - dest: assets/data/perspectrum/perspective_pool_v1.0.json
    url: https://raw.githubusercontent.com/CogComp/perspectrum/b42c27b85f20f2a35c0a0895698fa242ccf160ab/data/dataset/perspective_pool_v1.0.json
    checksum: "3f0ee231ba4bcb03822e901f3463d95b"
    sha256: "d4d4e78c4777ea971d26546a8819aa9e02c5a68ffff45e10b40ca0cb91b43ae4"
  - dest: assets/data/perspectrum/perspectrum_with_answers_v1.0.json
    url: https://raw.githubusercontent.com/CogComp/perspectrum/b42c27b85f20f2a35c0a0895698fa242ccf160ab/data/dataset/perspectrum_with_answers_v1.0.json
    checksum: "c5d99f88f652f0699ba656e6ea373f0f"
    sha256: "39d0391d26ebe21efb1cc3162abcc3c4212d2eadfb07514129c3015d6f6ae1f1"
  - dest: assets/data/semeval2016/test.csv
    url: https://raw.githubusercontent.com/vmishra04/CSCI599/ee21b9572a212540552133e8983baf688b5e8d86/StanceDataset/test.csv
    checksum: "5b9acf3302665a21cc901d54a99b0aba"
    sha256: "a6020f85bf6ab58c80d07c0b561e338e08a0fa33beade272c9e59ea0fe5001a5"
  - dest: assets/data/semeval2016/train.csv
    url: https://raw.githubusercontent.com/vmishra04/CSCI599/ee21b9572a212540552133e8983baf688b5e8d86/StanceDataset/train.csv
    checksum: "017dbd6cffa9a8d14d86e5b1c6b835f6"
    sha256: "f2c14b3cd8df4787efa37bafacc79d37017b6ad95e60acab41dd5fb2ccfbdc6e"
  - dest: assets/data/valueeval23/arguments-test.tsv
    url: https://raw.githubusercontent.com/hamedonline/2023ws_ctics_human-values-behind-arguments/e8582844aa5396d49007e0551a13a41f78192707/exploratory-data-analysis/data/raw/arguments-test.tsv
    checksum: "9ce37904e977f1089f06d6c2c44e8585"
    sha256: "dc1a1a214ceb60042d100197fdaaee826b3f33f6cbe864bab23169c1b7d65c76"
  - dest: assets/data/valueeval23/arguments-training.tsv
    url: https://raw.githubusercontent.com/hamedonline/2023ws_ctics_human-values-behind-arguments/e8582844aa5396d49007e0551a13a41f78192707/exploratory-data-analysis/data/raw/arguments-training.tsv
    checksum: "dc045309ae9dde742c31066ce9051321"
    sha256: "322f06c43e2cb0f061f865dc8e6ce9805515cccb5ec18c0bca7fc3462fa0453c"
  - dest: assets/data/valueeval23/arguments-validation.tsv
    url: https://raw.githubusercontent.com/hamedonline/2023ws_ctics_human-values-behind-arguments/e8582844aa5396d49007e0551a13a41f78192707/exploratory-data-analysis/data/raw/arguments-validation.tsv
    checksum: "9b1d19bbe405e6e5aacb473a902127dd"
    sha256: "706e987776cbd7c5929e47b669c7de91b01f08eace10c10bb1083fd3c4f6c8ee"
  - dest: assets/data/valueeval23/labels-test.tsv
    url: https://raw.githubusercontent.com/hamedonline/2023ws_ctics_human-values-behind-arguments/e8582844aa5396d49007e0551a13a41f78192707/exploratory-data-analysis/data/raw/labels-test.tsv
    checksum: "f4cd4fb72d545faa590783272354319a"
    sha256: "2e1886973652c6f657f746c94de77b98381bdc8a0a53bf0e0448a7a4a1df7b2b"
  - dest: assets/data/valueeval23/labels-training.tsv
    url: https://raw.githubusercontent.com/hamedonline/2023ws_ctics_human-values-behind-arguments/e8582844aa5396d49007e0551a13a41f78192707/exploratory-data-analysis/data/raw/labels-training.tsv
    checksum: "ff0267f62920b0fef731b5484f436b9f"
    sha256: "87ee3c0fe6760f2a6f895ed9144ad0ed076a9a5ff543820b9683aad8fd46bf12"
  - dest: assets/data/valueeval23/labels-validation.tsv
    url: https://raw.githubusercontent.com/hamedonline/2023ws_ctics_human-values-behind-arguments/e8582844aa5396d49007e0551a13a41f78192707/exploratory-data-analysis/data/raw/labels-validation.tsv
    checksum: "d0a06a6cfc44fe08702953a72c238236"
    sha256: "383b1dbbacfdcc7948e29619391a00f177b7708f85eb8ab1808972a76fc201b5"
  - dest: assets/data/valueeval23/level1-labels-training.tsv
    url: https://raw.githubusercontent.com/ErfanMoosaviMonazzah/SemEval2023-Task4-Human-Value-Detection/9b5d0789ad40ac1579ce201f123a2f0c42dbe387/data/level1-labels-training.tsv
    checksum: "0b8301e1c728bdace39d7d0dbe6de382"
    sha256: "ff929376da68fff585d8627bc892a5a1cdfde126a460a376fa97d13bc5a3dada"
  - dest: assets/data/valueeval23/level1-labels-validation.tsv
    url: https://raw.githubusercontent.com/ErfanMoosaviMonazzah/SemEval2023-Task4-Human-Value-Detection/9b5d0789ad40ac1579ce201f123a2f0c42dbe387/data/level1-labels-validation.tsv
    checksum: "066174d0bf4311204a8a61346e41f1a1"
    sha256: "372626a12406998c4e33cc72f9051433cc21b4675108c18e61688d3fcf66732e"
  - dest: assets/data/vast/raw_test_all_onecol.csv
    url: https://raw.githubusercontent.com/chenyez/TTS/1231ed934fc1780cafd2405c331151d2822af578/TTS_zeroshot/data/raw_test_all_onecol.csv
    checksum: "6249c24010a98264820803569d85a77f"
    sha256: "a6fc2597a371469cb2bc028bcb9c5e02491061398ddf7e3cc77d1fc6b060d4c1"
  - dest: assets/data/vast/raw_val_all_onecol.csv
    url: https://raw.githubusercontent.com/chenyez/TTS/1231ed934fc1780cafd2405c331151d2822af578/TTS_zeroshot/data/raw_val_all_onecol.csv
    checksum: "f7f08c4df02cadb8367473b3f14c8c49"
    sha256: "d9edc3992f6519771bc641a4f7f631960698e6ac67463f0b86aba42095029255"
  - dest: assets/data/vast/vast_train.zip
    url: https://raw.githubusercontent.com/HITSZ-HLT/JointCL/0aa1f800824734a4dbac08ac29b1782a6344cfd4/datasets/VAST/vast_train.zip
    checksum: "e7612abd6204b012c0e97d2be8e0dfed"
    sha256: "e8e3639ae80728bf6f14819a0427375a4051356e5163ce1406560b767a35e433"
  - dest: assets/data/wikipedia/wiki-vast.csv
    url: https://raw.githubusercontent.com/zihaohe123/wiki-enhanced-stance-detection/48e65acc784a7d3a4860d4e76825e2a4f5da70a0/data/vast/wiki-vast.csv
    checksum: "81477bd646e5fc8e8e81c5ee14783114"
    sha256: "d42946617361f3b3717ccadd23eac6eb21f6e87df15458f1bc029786a2274352"
  - dest: assets/data/boulder/correspondence.ods
    url: https://raw.githubusercontent.com/RightsizingRecalculated/LivingLabPublicCommentAnalysis/d8a25acc992cdf2e584aedfe4e8677721b07aaad/20150916RightsizingPublicCOmmentsRecalculated.ods
    checksum: "42e12e32d55be1dbb92f81cf59c8b10f"
    sha256: "dabb2037b442a815e8fd32b3d23e9b8cccfa0271fe126aa2cfbc03ab4a8fffa4"
  - dest: assets/data/cofe/CoFE_valid.csv
    url: https://raw.githubusercontent.com/NazaninShafiabadi/StanceDetection/0ecaab84afc32f4022eff9613c2577d7793b14df/data/CoFE/CoFE_valid.csv
    checksum: "5d4dcb9668ae96c2f72d881eb187f3dd"
    sha256: "d03196351b2ff38aa8fc2ff45b70fcca419f5b97e4ee9e531b34a33ce2e0352e"
  - dest: assets/data/comments/atlanta-police-budget.xlsx
    url: https://raw.githubusercontent.com/azraelgnosis/public_comment/263ae7b2c9296033db58ca9616bbaa3a759a353a/public_comment_lvl0.xlsx
    checksum: "eeb103fd41770038e66a261f0302df6a"
    sha256: "ac637fea7d178b30c91e7a95f36dab8ae2f1a1d8873cea2b4a56befcd7011fe6"
  - dest: assets/data/comments/epa-coal-ash.csv
    url: https://raw.githubusercontent.com/kenambrose-GSA/CDO-Council-Public-Comment-Analysis-Project/3aa5c719e18edeb6d2f2c8662ac76ef42bdb3173/clickableprototype/dedup/data/EPA-HQ-OLEM-2019-0361-0001.csv
    checksum: "2dd76f8473696f12343937a74e384b6d"
    sha256: "4c78003c735541996beacef882d161268cc584e6bb93e8328fe91eed32d19085"
  - dest: assets/data/comments/epa-rodenticides.csv
    url: https://raw.githubusercontent.com/kenambrose-GSA/CDO-Council-Public-Comment-Analysis-Project/3aa5c719e18edeb6d2f2c8662ac76ef42bdb3173/clickableprototype/dedup/data/EPA-HQ-OPP-2015-0481-0050.csv
    checksum: "a28244ba6b562ce8395ca37379d8b60e"
    sha256: "130f93d93637c0e1da2288d86e4b9fabf3f34916b523ea8b79261713ad82e4ab"
  - dest: assets/data/comments/frederick-school-redistricting.xlsx
    url: https://raw.githubusercontent.com/biomchen/redistricting-sentiment/efb627ba033c7013fa6eb04f0153cfe5b31c0218/data/comments/LOU_results.xlsx
    checksum: "96b0e91c4928c235067d1e296c995b56"
    sha256: "9f44d16bc23b7b7845193040cf44c241059aa629a04840a6c876d18c959d83f4"
  - dest: assets/data/comments/ftc-commercial-surveillance.xlsx
    url: https://raw.githubusercontent.com/ylsdata/ftc-comments/a13284546fa2da8bae3bb75b68d70b893a28dc02/data.xlsx
    checksum: "8b78bc6053d4d357493bbc3506d9047b"
    sha256: "ca4c51a4233a7362e34ce2808444f9f852c14367d5f6d58b19171e51e8ec7bc9"
  - dest: assets/data/comments/polis-canada-electoral-reform.csv
    url: https://raw.githubusercontent.com/compdemocracy/openData/0bc2ce0f32c673f68da20b57bce15c457aa787b5/canadian-electoral-reform/comments.csv
    checksum: "74ad40f86f4bd0dd74b2a4a5dd67cff4"
    sha256: "f3fca647a6b13e218a454f06a9f8c985a0a7b63d64daf277b6f0916cf6d54a5d"
  - dest: assets/data/comments/polis-nz-ubi.csv
    url: https://raw.githubusercontent.com/compdemocracy/openData/0bc2ce0f32c673f68da20b57bce15c457aa787b5/scoop-hivemind.ubi/comments.csv
    checksum: "ef24b38f3be068b83c257fbbd35368f6"
    sha256: "f47dcf4fde68bd9da3fdff0981e62b6ec5d2673e8e82144fefd4c82ce8953a8e"
  - dest: assets/data/comments/regulationroom-airline-rights.csv
    url: https://raw.githubusercontent.com/RamonMeffert/ltp-verifiability/2f921c8696c2bcd709f3da5c6999314a364779c4/datasets/regulation_room/train.csv
    checksum: "188851b49c3d00f8eecf6a6e4708987a"
    sha256: "1fa0ccd32fa7ecfe23fd6f7b3a05f79b6334c3d12c6ba9731e1f0883828c2a21"
  - dest: assets/data/comments/richmond-transport.xlsx
    url: https://raw.githubusercontent.com/planwithdata/Sentiment-Analysis_NLP/7560ca3d708a7665bf6d1010f9f9a7a20c8adf6d/Data/Final_Data_Corrected_All.xlsx
    checksum: "8dd79a43040f7b1d48dee45ba0e423e0"
    sha256: "7ae2ae0455879591e6dff6f853771074d58753979f8a8de830291d5767aee99b"
  - dest: assets/data/comments/snap-utility-allowance.csv
    url: https://raw.githubusercontent.com/kenambrose-GSA/CDO-Council-Public-Comment-Analysis-Project/3aa5c719e18edeb6d2f2c8662ac76ef42bdb3173/clickableprototype/dedup/clustered_comments.csv
    checksum: "74abef35a51850994e30d98f2d032d99"
    sha256: "08f908d3fb78138b05c582eb3ac65f0a0f991d8c5082c76fb564f9c7eeaffa27"
  - dest: assets/data/comments/snap-work-requirements.csv
    url: https://raw.githubusercontent.com/zhoudanxie/analyzing-public-comments/567530dc9011c7d71e478f6dfe7bb4eea8e7bd1c/Retrieve%20Comments/Text%20Comments%20Example.csv
    checksum: "cf5d64741238012fa8e54bff07095a71"
    sha256: "6a06778c487d7002de727f41eab00d74b4e4248f3123f793fe6ab3f04c1dbcf8"
  - dest: assets/data/comments/stem-opt-extension.json
    url: https://raw.githubusercontent.com/pavanpn/Mining-Regulations-Gov/f695e275a3ca75f4810e0446d1ce494cf5bf3ecc/data/file10
    checksum: "2c9eb4a57f39b81ab3b2078009f54d10"
    sha256: "165b7f8153d6e514393b2b16cfc129efd076134e95fb167ff43beb4e438e2d3c"
  - dest: assets/data/comments/ttb-alcohol-allergen-labels.csv
    url: https://raw.githubusercontent.com/TTB-OA/nlp-pipeline/45b08763a2478216ee9d7f04c1e4b9bb4bf17a04/outputs/comments_with_bertopic_TTB-2025-0003.csv
    checksum: "8a46da987870b0a71f9104f6d4d12aba"
    sha256: "f31cbfce147bad1447a43f2bdc99d52a9d73f71f38640e9ccb9a5de3711fe801"
  - dest: assets/data/comments/ttb-alcohol-facts-labels.csv
    url: https://raw.githubusercontent.com/TTB-OA/nlp-pipeline/45b08763a2478216ee9d7f04c1e4b9bb4bf17a04/outputs/comments_with_bertopic_TTB-2025-0002.csv
    checksum: "0e120f8e37cc027e35097326360be66a"
    sha256: "30d12770e635666c2664e6def505d5e418a430772e1d83fb70fdc0b291e4f2cb"
  - dest: assets/data/comments/usda-faith-based.csv
    url: https://raw.githubusercontent.com/kenambrose-GSA/CDO-Council-Public-Comment-Analysis-Project/3aa5c719e18edeb6d2f2c8662ac76ef42bdb3173/clickableprototype/dedup/data/USDA-2020-0009-0001.csv
    checksum: "25e0f83c4735fb0f6ab9e5d473e7a156"
    sha256: "d273b60e5518c10c9e86e492ae5c1a2227755a8c625ae090e70559c20f3f0552"
  - dest: assets/data/aspects/ab_conll_gold_chunk.txt
    url: https://raw.githubusercontent.com/Leibniz-HBI/argument-aspect-corpus-v1/634742e2af60cbed12cd25a30060ae4753453208/datasets/ab_conll_gold_chunk.txt
    checksum: "bf58d0f435773b94336558b1cb213e1d"
    sha256: "94bf8ae82a8cdbfa043fd75bd4a07a8c06235d4d16e21d2f699d67f49444c4f4"
  - dest: assets/data/aspects/mw_conll_gold_chunk.txt
    url: https://raw.githubusercontent.com/Leibniz-HBI/argument-aspect-corpus-v1/634742e2af60cbed12cd25a30060ae4753453208/datasets/mw_conll_gold_chunk.txt
    checksum: "17bf623b4cfdc6842e22af06da52053b"
    sha256: "13e62bdda30c44ea339ef4d1717b6cd91678d3d0ea4a970eeae83cf3d80f980c"
  - dest: assets/data/aspects/ne_conll_gold_chunk.txt
    url: https://raw.githubusercontent.com/Leibniz-HBI/argument-aspect-corpus-v1/634742e2af60cbed12cd25a30060ae4753453208/datasets/ne_conll_gold_chunk.txt
    checksum: "86473e92f41bc3e36c24185cab5713d8"
    sha256: "c537699fbab89c7e96415026ef7790e8434cc20cdca5472fa91ccf90ab00d15a"
  - dest: assets/data/debate-reasons/yru_abortion.csv
    url: https://raw.githubusercontent.com/mattguida/llm_arg_mining_tasks/c0f16d351174f81a0f41541ba0ed22e769ed715f/clean_data/yru_abortion.csv
    checksum: "ea56b733bb97578e42fbc9a07190f59b"
    sha256: "eedb78dcc28f72c827e0c0dfe7c1e64076be232e69ecdbead3f35c59a708a650"
  - dest: assets/data/debate-reasons/yru_gayrights.csv
    url: https://raw.githubusercontent.com/mattguida/llm_arg_mining_tasks/c0f16d351174f81a0f41541ba0ed22e769ed715f/clean_data/yru_gayrights.csv
    checksum: "6bd43d6c7389b3eaad8ccc3de8a18436"
    sha256: "f4b35075996095af10906dd7f37c6ad78288f17007a4d9321193804a45812d20"
  - dest: assets/data/debate-reasons/yru_obama.csv
    url: https://raw.githubusercontent.com/mattguida/llm_arg_mining_tasks/c0f16d351174f81a0f41541ba0ed22e769ed715f/clean_data/yru_obama.csv
    checksum: "60a1a620811ff929c856b987e9a595b3"
    sha256: "f4f90c48b39c34539069ee0a0ac27fd0f8f3a246944df638a99b0ff9fff78a38"
  - dest: assets/data/nepa/chc_deis_coded_comments.csv
    url: https://raw.githubusercontent.com/SWCA-Jesse-Ellin/public_comments_coding/ddc1c6b1172608f77cc8c8b1f5da088e861ecf65/test_data/raw/chc_deis_coded_comments.csv
    checksum: "909fd85af01af78751da52681cd56fd1"
    sha256: "22da42dea4adc76eac9b3db63277b3140d3285b6dad8fbfe9dacfce8bc2ba2af"
  - dest: assets/data/nepa/resolution_deis_coded_comments.csv
    url: https://raw.githubusercontent.com/SWCA-Jesse-Ellin/public_comments_coding/ddc1c6b1172608f77cc8c8b1f5da088e861ecf65/test_data/raw/resolution_deis_coded_comments.csv
    checksum: "3edfabf1a21879d196596b42a1371010"
    sha256: "bfeddff96292d1dd1cc025f1fd21a610daad75c558d4e7ceb1538ccb4f43c3d7"
  - dest: assets/data/nepa/sunzia_coded_comments.csv
    url: https://raw.githubusercontent.com/SWCA-Jesse-Ellin/public_comments_coding/ddc1c6b1172608f77cc8c8b1f5da088e861ecf65/test_data/raw/sunzia_coded_comments.csv
    checksum: "16628d59f7de72806e4e5af592cc3ce3"
    sha256: "b4d06c7e8c8e4f8931f1e3b71cfc89d39c23e6f11e59cc86f5f95e492449bdb9"
  - dest: assets/data/nhs/v6framework_230831.csv
    url: https://raw.githubusercontent.com/The-Strategy-Unit/pxtextmining/ba6c0a2f10ca9bb3b964b72afe6047b463095c75/datasets/v6framework_230831.csv
    checksum: "68a4142a5d903adb973e0779aa368385"
    sha256: "6c90cc740f2c486a17ef89be852f13f8ca434da4e2a06254a43288de7dc39567"
  - dest: assets/data/monuments/cwp-sample.csv
    url: https://raw.githubusercontent.com/xkuang/monument-comments/13a8ce4b739ce0ffe05ce1f9fa1be0ad874fbb1f/data/cwp-sample.csv
    checksum: "ca7c1910dde9c6c16acc718260c2f781"
    sha256: "a2db5b36cb00ac20f60905340577d1ce28ffc7704a7a07b3861987e445118601"
  - dest: assets/data/monuments/expanded_sample-labelled.csv
    url: https://raw.githubusercontent.com/xkuang/monument-comments/13a8ce4b739ce0ffe05ce1f9fa1be0ad874fbb1f/data/expanded_sample-labelled.csv
    checksum: "bbcd9a030b9994af48c5d93cffa5463d"
    sha256: "c908ece0b688bca0de347081b7ba514245df3394d1c4ad7ef2afc2129fa11b6b"
  - dest: assets/data/pstance/raw_train_bernie.csv
    url: https://raw.githubusercontent.com/chenyez/ZeroStance/96aa950ae54f3c8d0068c2d396d3c5a741fbbe8f/data/pstance/raw_train_bernie.csv
    checksum: "c0e2b2a9113d09e17b3b27c2a22db813"
    sha256: "04bf99d25de6301b8e5e69ecc1b6fdd7036b09c6a603176e330005ff16c1853f"
  - dest: assets/data/pstance/raw_train_biden.csv
    url: https://raw.githubusercontent.com/chenyez/ZeroStance/96aa950ae54f3c8d0068c2d396d3c5a741fbbe8f/data/pstance/raw_train_biden.csv
    checksum: "ed3c3d183417abf6d8f4d702e96da54a"
    sha256: "5fb6784caa7319751c22bb057b318901513ecb50ff221877a23868e967e6488c"
  - dest: assets/data/pstance/raw_val_bernie.csv
    url: https://raw.githubusercontent.com/chenyez/ZeroStance/96aa950ae54f3c8d0068c2d396d3c5a741fbbe8f/data/pstance/raw_val_bernie.csv
    checksum: "11bba9046d6bd8b180e2030399b5b7f3"
    sha256: "de01ddab716edd5ac468839dcb3697428c4147ec0cffeba4f0b9ba060d99a299"
  - dest: assets/data/pstance/raw_val_biden.csv
    url: https://raw.githubusercontent.com/chenyez/ZeroStance/96aa950ae54f3c8d0068c2d396d3c5a741fbbe8f/data/pstance/raw_val_biden.csv
    checksum: "fdddf90551139b9baf18f1ee2686ccce"
    sha256: "9b7a16f92062ab9960cda3800ab2aa3a56237f8bebb6e3d91bfa8e8d6d4ac4e8"
