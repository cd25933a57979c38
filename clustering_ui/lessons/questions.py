"""The named questions of all pages. Each reads a result that its page shows."""

from clustering_ui.features import modules_named
from clustering_ui.settings.settings import Questions

QUESTIONS: Questions = {
    name: question
    for module in modules_named("questions")
    for name, question in module.QUESTIONS.items()
}
