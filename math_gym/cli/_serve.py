"""`math-gym serve`."""

from typing import Annotated, Any

import typer

from math_gym.cli._options import FIVE, Assignments, read_assignments, takes_settings
from math_gym.cli._terminal import bad_values_as_errors
from math_gym.episode.settings import Role


@takes_settings(Role.TURNS, Role.SCORE, Role.PLACE)
def serve(
    names: Annotated[list[str] | None, typer.Argument(help="Environments. By default, the five benchmarks.")] = None,
    host: Annotated[str, typer.Option(help="Any address but loopback needs a token in MATH_GYM_TOKEN.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8080,
    add_split: Annotated[list[str] | None, typer.Option(help="A training or generated split to serve too.")] = None,
    idle_seconds: Annotated[float, typer.Option(help="An episode expires after this long with no request.")] = 900,
    max_episodes: Annotated[int, typer.Option(min=1, help="Episodes open at once.")] = 256,
    assignments: Assignments = None,
    *,
    keywords: dict[str, Any],
) -> None:
    """Serve environments to OpenReward clients, until Ctrl-C."""
    from math_gym.wrappers.openreward import Server

    with bad_values_as_errors():
        server = Server(
            names or FIVE,
            host=host,
            port=port,
            add_splits=add_split or (),
            idle_seconds=idle_seconds,
            max_episodes=max_episodes,
            **keywords,
            **read_assignments(assignments, names or FIVE),
        )
    print(f"Serving {', '.join(server.names)} at {server.url}", flush=True)
    server.run()
