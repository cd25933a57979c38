"""How columns become the numbers that every method sees."""
