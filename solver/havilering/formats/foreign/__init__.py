"""Other people's formats: PBN, and the logs of the author's web app."""
