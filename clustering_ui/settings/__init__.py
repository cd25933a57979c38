"""What a user can choose, what is then in force, and its form in links."""

from clustering_ui.settings import shared as shared  # declares its parameters
