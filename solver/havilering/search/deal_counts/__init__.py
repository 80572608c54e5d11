"""How many games a deal has, and how they score: `exact` for an ending, and by `sampling` for more."""
