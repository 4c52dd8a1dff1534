"""`analyze --ray`: a folder of shards in, a folder of Parquet parts out."""
