"""Every use of Streamlit's internals."""
