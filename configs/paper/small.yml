# The papers' experiments at a budget for two cores: overrides for the configs beside this file.
# With no score weight, the last step's model is the one that is kept.
stance:
  scored_docs: 110
  shared:
    components.stance.precision: auto
    components.stance.model.lora_rank: 16
    corpora.dev.limit: 2
    training.batcher.size: 8
    training.max_steps: 100
    training.eval_frequency: 100
    training.dropout: 0.0
    training.optimizer.learn_rate.initial_rate: 0.001
    training.optimizer.learn_rate.warmup_steps: 10
    training.score_weights: {stance_macro_f: 0.0}
  groups:
    - variants: [classifier]
      overrides:
        components.stance.model.first_adapted_layer: 6
    # The read-once layout learns from all of a comment's targets in one encoder pass.
    - variants: [template, target-prediction, unlikelihood]
      overrides:
        paths.train: corpus/paper-stance-comments.spacy
        components.stance.model.first_adapted_encoder_layer: 3
        components.stance.model.stance_input: "Target is {mask}. Stance is {mask}."
        components.stance.model.target_input: "Target is {mask}. Stance is {mask}."
        components.stance.model.learn_whole_output: false
        components.stance.model.greedy_decoding: false

values:
  scored_docs: 200
  labels: [Achievement, "Security: personal", "Universalism: concern"]
  overrides:
    components.values.precision: auto
    components.values.model.lora_rank: 16
    components.values.model.first_adapted_layer: 8
    corpora.train.limit: 640
    corpora.dev.limit: 1
    paper.epochs: 1
    paper.adaptation: {epochs: 1, learning_rate: 0.002, batch_size: 16}
    training.batcher.size: 16
    training.accumulate_gradient: 1
    training.dropout: 0.0
    training.optimizer.learn_rate.initial_rate: 0.002
    training.optimizer.learn_rate.warmup_steps: 4
    training.score_weights: {values_official_f: 0.0, values_mean_ap: 0.0}
