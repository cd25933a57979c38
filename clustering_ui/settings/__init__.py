"""What a user can choose, and its form in links."""
