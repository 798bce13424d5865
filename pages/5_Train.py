"""Fine-tune a model on accepted sentences, or train a new one, and watch it learn."""

from synsem.ui.page import page
from synsem.ui.train.view import show_train

with page("Train") as tools:
    show_train(tools)
