from streamlit.testing.v1 import AppTest


def script():
    import streamlit as st

    from synsem.ui import picker, url

    chosen = st.session_state.setdefault("chosen", [])
    picker.select("Sentence", ["1", "2"], st.query_params.get("sentence", "1"), chosen.append, key="sentence")
    st.button("Next", on_click=lambda: url.update(sentence=2))


def test_an_old_value_counts_as_a_choice_only_if_it_comes_with_the_new_address():
    for address, expected in (({}, []), ({"sentence": "2"}, ["1"])):
        app = AppTest.from_function(script, default_timeout=120).run()
        assert app.button[0].click().run().selectbox[0].value == "2"
        app.query_params = address  # a poll that left just after the click has the old one
        app.selectbox[0].select("1").run()
        assert app.session_state.chosen == expected
