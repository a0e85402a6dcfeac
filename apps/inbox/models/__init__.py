from apps.inbox.models.conversations import Conversation, ConversationLabel, Copy, Folder
from apps.inbox.models.mailboxes import AwayReply, Label, Mailbox, Rule, Template
from apps.inbox.models.messages import Attachment, LoggedMail, Message, Recipient, Thread

__all__ = [
    "Attachment",
    "AwayReply",
    "Conversation",
    "ConversationLabel",
    "Copy",
    "Folder",
    "Label",
    "LoggedMail",
    "Mailbox",
    "Message",
    "Recipient",
    "Rule",
    "Template",
    "Thread",
]
