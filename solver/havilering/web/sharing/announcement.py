"""What the host is told when a shared site starts."""

import os
import sys
from pathlib import Path

import segno

from havilering.web.addresses import Addresses
from havilering.web.sharing.invitations import Invitations


def announce(invitations: Invitations, addresses: Addresses, folder: Path) -> None:
    """Standard output has the invitation alone, since that may be passed on."""
    print(invitations.link, flush=True)
    segno.make_qr(invitations.link).terminal(sys.stderr, compact=sys.stderr.encoding.lower() == "utf-8", border=2)
    if addresses.for_guests == addresses.own:
        reach = "Friends can use that invitation only if they can reach its address."
    else:
        reach = "Send your friends the invitation, or let them scan it."
    lines = [reach]
    if invitations.other_links:
        lines.append("If it does not open for them, check your firewall, or try this machine's other addresses:")
        lines += [f"  {link}" for link in invitations.other_links]
    if "WSL_DISTRO_NAME" in os.environ:
        lines.append("Under WSL, friends can reach you only if its networking is mirrored, or if you forward the port.")
    lines.append(f"Your own link, as the host; keep it to yourself: {invitations.hosts_link}")
    if addresses.is_proxied:
        lines.append(f"The same through your proxy: {invitations.hosts_link_through_the_proxy}")
    lines += [f"Matches are kept in {folder}", "This machine knows every card, so your friends must trust you."]
    print(*lines, sep="\n", file=sys.stderr, flush=True)
