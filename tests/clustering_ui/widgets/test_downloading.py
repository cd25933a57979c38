from concurrent.futures import ThreadPoolExecutor, wait

import streamlit as st

from clustering_ui.widgets.downloading import download_after_typing


def test_each_file_waits_for_the_rerun_of_its_own_press(monkeypatch):
    session, files, typed = {}, [], {"name": ""}
    monkeypatch.setattr(st, "session_state", session)
    monkeypatch.setattr(st, "download_button", lambda _, file, *__, **___: files.append(file))

    def rerun(pressed):
        session["csv"] = pressed
        download_after_typing("CSV", lambda: typed["name"], "a.csv", key="csv")

    rerun(False)
    with ThreadPoolExecutor(1) as pool:
        for name in ("Tall", "Short"):
            file = pool.submit(files[-1])
            rerun(False)
            assert not wait([file], 0.05).done
            typed["name"] = name
            rerun(True)
            assert file.result(10) == name
