from django.apps import AppConfig


class PoliciesConfig(AppConfig):
    name = "apps.policies"

    def ready(self) -> None:
        from apps.policies.views import matches
        from apps.workplace.extensions import Hit, SearchSource, Tab, register
        from apps.workplace.models import Staff

        def hits(user: Staff, text: str, limit: int) -> list[Hit]:
            return [
                Hit(
                    page.title,
                    page.get_absolute_url(),
                    "Superseded" if page.superseded_by_id else page.summary,
                )
                for page in matches(user, text)[:limit]
            ]

        register(
            Tab("Policies", "/policies/", "book-open", order=90),
            SearchSource("Policies", "book-open", hits, "amber", order=90),
        )
