from django.urls import path

from apps.studio import navigation
from apps.studio.browsing import listing, task

navigation.add(navigation.Tab("Tasks", "/studio/tasks/", "list-checks", 10))

urlpatterns = [
    path("tasks/", listing.tasks, name="tasks"),
    path("tasks/<str:id>/", task.page, name="task"),
    path("tasks/<str:id>/instance/", task.instance, name="task-instance"),
]
