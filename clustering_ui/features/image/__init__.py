"""A picture in few colours."""
