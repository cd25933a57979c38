"""Controls, pickers, charts and panels, with their JavaScript in static/."""
