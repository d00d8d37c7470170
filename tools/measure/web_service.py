"""`topicstars`, but trusting a DuckDB file that has more reviews than MongoDB, as ours have."""

from unittest.mock import patch

from topicstars_services.cli import main
from topicstars_services.following.follower import Follower

if __name__ == "__main__":
    with patch.object(Follower, "_is_of_other_data", return_value=False):
        main()
