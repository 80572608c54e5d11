"""Every word that the reader knows, by the kind of token that it makes. Earlier entries take priority."""

_NUMBERED = r"[ _]?(?:no\.?|nr\.?|number|#)"

VOCABULARY = {
    "SIDE": r"n[-/&+]?s|e[-/&+]?w|seats [0-3] and [0-3]|(?<=score[ _])(?:02|13)(?=\W*(?:$|[,;|\t]))|us|we|them|they",
    "SEAT": r"north|east|south|west|seat[ _:=]{0,3}[0-9]|(?-i:[NESW])|[nesw](?=[*_\"]{0,2}(?:[:,;\t]|\s|$))",
    "FILLER": r"when the match was won|the game is unfinished|so far|in playing order|is|are|was|were|the|it",
    "JACK": r"j(?:ack|\.)? ?havel",
    "LED_THIS": r"led this trick",
    "DEALER": r"dealer|dlr|dealt by|who deal[ts]",
    "DEALS": r"deals|dealt|dealing|to deal",
    "LEADER": r"(?:first |opening |trick )?lead(?:er)?|led by|on lead|who (?:led|leads)",
    "LEADS": r"leads|led|to lead",
    "SEASON": r"in[ _]season|season(?:al)?[ _]?suit|suit in season|season",
    "SUIT": r"spades|hearts|diamonds|clubs|winter|spring|summer|autumn",
    "RANKS": r"ranks",
    "VULNERABLE": r"vul(?:nerable|nerability|n)?",
    "TARGET": r"target(?: score)?|(?:play(?:ed|ing)?|first|game|match) to",
    "PLAYED_OUT": r"played out",
    "PLAYED": r"(?:cards )?played",
    "FINAL": r"final (?:scores?|results?|totals?)",
    "TOTAL": r"running(?: total| score)?|(?:grand |hand )?totals?(?: points| score)?|results?|sums?",
    "POINTS": r"(?:trick )?points?(?: won| scored)?|pts?|scoring|worth",
    "SCORE": r"(?:match )?scores?",
    "WINS": r"(?:trick )?(?:won|taken) by|who won|(?:trick )?winners?|"
    r"winning (?:side|seat|player|team)|wins?|won|takes",
    "PLACE": r"cards?[ _]?[1-4]|c1|(?:1st|2nd|3rd|4th|first|second|third|fourth)(?: card)?",
    "CARDS": r"cards?|play|holds",
    "TRICK": rf"trick{_NUMBERED}|tricks?",
    "LABEL": rf"(?:hand|deal|board|game|round|partition)(?:{_NUMBERED})?",
    "INDEX": r"no\.|no(?=\W*(?:$|[,;|\t])|  )|nr",
    "MATCH": r"match|evening",
    "WHOSE": r"seat|player",
    "DATE": r"date",
    "NOTES": r"notes?|remarks?|comments?",
    "UNREAD": r"to play|trumps?|beat(?:s|en)?|lost|loses?",  # These change the answer, but no form reads them.
    "ROLE": r"partner|declarer|dummy|[lr]ho",
    "AND": r"and",
    "TO": r"to|for|by|vs?|versus",
}
