"""Everything under /studio/author/."""

from django.urls import include, path

from apps.studio import navigation
from apps.studio.authoring.views import beginning, checking, judging, proving, showing, staging, suggesting

navigation.add(navigation.Tab("Author", beginning.HOME, "pen-tool", 10, ("author",)))

_of_a_draft = [
    path("copy/", beginning.copy),
    path("delete/", beginning.delete),
    path("add-variant/", beginning.add_variant),
    path("remove-variant/", beginning.remove_variant),
    path("options/<str:label>/", suggesting.records),
    path("addresses/", suggesting.addresses),
    path("stage/", staging.stage),
    path("stage/moved/", staging.moved),
    path("stage/cast/", staging.cast),
    path("stage/mail/", staging.mail),
    path("stage/reword/", staging.reword),
    path("stage/backdate/", staging.backdate),
    path("stage/look-alike/", staging.look_alike),
    path("stage/reply/", staging.reply),
    path("stage/policy/", staging.policy),
    path("stage/remove/<int:id>/", staging.remove),
    path("ask/", staging.ask),
    path("show/", showing.show),
    path("show/start/<slug:purpose>/", showing.start),
    path("show/add/", showing.add),
    path("show/finish/", showing.finish),
    path("show/again/", showing.again),
    path("show/cancel/", showing.cancel),
    path("recordings/<slug:key>/delete/", showing.forget),
    path("recordings/<slug:key>/accept/", showing.accept),
    path("check/", checking.check),
    path("check/propose/", checking.propose),
    path("check/add/<slug:kind>/", checking.add),
    path("check/allow/", checking.allow),
    path("check/explain/", checking.explain),
    path("check/waive/", checking.waive),
    path("check/withdraw/<slug:key>/", checking.withdraw),
    path("checks/<slug:key>/", checking.edit),
    path("checks/<slug:key>/condition/", checking.condition),
    path("checks/<slug:key>/part/", checking.move_part),
    path("checks/<slug:key>/split/", checking.split),
    path("checks/<slug:key>/make/<slug:standing>/", checking.set_standing),
    path("rubric/standard/", judging.standard),
    path("rubric/new/", judging.write),
    path("criteria/<slug:id>/", judging.write),
    path("criteria/<slug:id>/delete/", judging.remove),
    path("prove/", proving.prove),
    path("prove/start/", proving.start),
    path("prove/poll/", proving.poll),
]
urlpatterns = [
    path("", beginning.index),
    path("new/", beginning.new),
    path("duplicate/<str:task>/", beginning.duplicate),
    path("edit/<str:task>/", beginning.edit),
    path("<slug:draft>/<int:variant>/", include(_of_a_draft)),
]
