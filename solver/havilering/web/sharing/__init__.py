"""`web --share`: tables for friends.

lobby        the tables that there are, and what a page may ask of them
room         one table while the server runs: who is there, its bots, and the stream of its changes
match        one table's seats and cards, and who may change them
store        what is on disk
invitations  the keys, and the cookies that they give
"""
