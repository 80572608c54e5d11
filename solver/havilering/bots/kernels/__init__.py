"""The compiled bots that need no training, and the state that every compiled bot works on."""
