"""The compiled loops. They trust their input, and each is written once."""
