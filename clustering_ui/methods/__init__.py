"""Each method's controls, marks on a scatter, and script step."""
