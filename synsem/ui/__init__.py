"""The Streamlit app's pieces. Import the modules by name: `launch` must load without Streamlit."""
