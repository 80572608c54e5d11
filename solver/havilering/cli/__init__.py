"""The command line: parse, call the API, show. Commands import what they need, so that --help stays quick."""
