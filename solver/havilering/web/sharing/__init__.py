"""`web --share`: tables for friends.

lobby        the tables that there are, and what a page may ask of them
sockets      one page's WebSocket: its messages in, and what it is shown out
room         one table while the server runs: who is there, and what they may do
requests     people's requests for seats that they have lost
bots         the bots that play at one table
names        what people may call themselves
match        one table's seats and cards, and who may change them
store        what is on disk
invitations  the keys, and the cookies that they give
"""
