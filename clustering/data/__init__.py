"""Getting from a file or a recipe to the numbers that are clustered."""
