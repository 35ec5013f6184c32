"""Kore 2022: the line protocol of Kaggle's kits, Kaggle's agents, and its episodes."""

from collections.abc import Mapping
from typing import Any


def agent(observation: Mapping[str, Any], configuration: Mapping[str, Any]) -> dict[str, str]:
    """Play the default bot as an agent of kaggle-environments.

    It may hold several seats and games at once.
    """
    from entrant.protocol.kore.kaggle_agent import default_agent

    return default_agent()(observation, configuration)
