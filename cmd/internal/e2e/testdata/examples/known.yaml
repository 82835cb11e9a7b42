ignore:
- {namespace: mail, reason: the mailer is being retired}
