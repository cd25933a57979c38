"""What the pages share: state, jobs, controls and figures."""
