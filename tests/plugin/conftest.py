from gimp_fixtures import *  # noqa: F403
