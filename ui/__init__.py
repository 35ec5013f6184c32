"""The local web app: play, analysis and live runs."""
