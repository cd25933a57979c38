"""How far apart two rows are: the metrics, and `Space`, which joins one to some rows."""
