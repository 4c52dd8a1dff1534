# After cpu-values.yml: a third of the data, to compare encoders.
corpora.train.limit: 1500
corpora.dev.limit: 500
paper.epochs: 4
training.optimizer.learn_rate.initial_rate: 0.002
