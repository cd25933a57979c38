"""What surrounds the pages: navigation, sharing, start-up and the command."""
