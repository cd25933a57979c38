"""The parts of the data page: reading choices, roles, preparation and views."""
