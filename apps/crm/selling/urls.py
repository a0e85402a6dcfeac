from django.urls import path

from apps.crm.models import Contact, Lead
from apps.crm.views import approvals, campaigns, quotes

urlpatterns = [
    path("quotes/new/", quotes.new),
    path("quotes/<int:pk>/clone/", quotes.new),
    path("quotes/<int:pk>/print/", quotes.printable),
    path("quotes/<int:pk>/submit/", quotes.submit),
    path("quotes/<int:pk>/send/", quotes.send),
    path("quotes/<int:pk>/answer/", quotes.answer),
    path("quotes/<int:pk>/sync/", quotes.sync),
    *(path(f"approvals/<int:pk>/{verb}/", approvals.answer, {"verb": verb}) for verb in approvals.ANSWERS),
    path("contacts/campaign/", campaigns.join, {"model": Contact}),
    path("leads/campaign/", campaigns.join, {"model": Lead}),
]
