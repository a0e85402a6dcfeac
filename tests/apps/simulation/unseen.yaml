# Model-written after the phrases were fixed. Don't fit the phrases to these: they measure the rest.
which:
- Quick check before I edit anything - the account has two deals, so what should I touch?
- Is this about the bigger deal?
- Your note doesn't say what opportunity to change. Can you point me to it?
- Do you mean the newest?
- Could you identify the deal for me?
- I can't tell them apart from your message. Help?
availability:
- Is 9 too early for you?
- Anything I should keep clear on Wednesday?
- When's a good moment for our catch-up?
- Would you rather meet before or after lunch?
- Please tell me the hours you can do.
- How does your Friday look?
headcount:
- What does the team add up to since the acquisition?
- Could you give me the new number of employees?
- How many are on staff?
- May I ask for your company's current size?
- Do you have an updated figure for our records?
attendance:
- How many colleagues are you sending?
- Could you say how many will be there?
- Is it just you, or are others coming?
- What's your count for the workshop?
- For catering, I need to know your party size.
purchase order:
- Could you forward the PO when you get a moment?
- We can't invoice without a number from your purchasing team. Do you have it?
- Has the order been raised?
- The deadline for the purchase order has passed; please send it.
- Any sign of that P/O?
approval:
- They'd sign today at 16% off. Shall I say yes?
- Would you back a 16% reduction?
- This is over my limit, so it needs you. Thoughts?
- Please approve or decline.
- Can I go that low?
phone: ['How can I reach you by phone?', 'What do I dial to get you?']
address: ['Where shall I post it?', 'Could I have the details of your new site?']
budget: ['What sort of money are we talking about?', 'How much has been allocated?']
start date: ['When should we switch it on?', 'What day do you want to go live?']
reason: ['What could we have done better?', 'What swung it?']
decision maker: ['Who should the contract go to?', 'Is it you that signs?']
