from topicstars_services.versions.turns import Turns


def test_retrainings_take_turns_and_leave_room_for_a_first_model():
    turns = Turns()
    with turns.training(is_first=False):
        assert not turns.may_train(is_first=False)
        assert turns.may_train(is_first=True)
        with turns.training(is_first=True):
            assert not turns.may_train(is_first=True)
    with turns.training(is_first=True):
        assert turns.may_train(is_first=False)
