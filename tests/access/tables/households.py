from support.people import PRIVATE

from mealplanner.households import membership

TABLE = """
signed-in  GET,POST          /household/
owner      POST              /household/invitations/
owner      POST              /household/invitations/{household_invitation}/revoke/
owner      POST              /household/invitations/{household_invitation}/reinstate/
signed-in  GET,POST          /household/join/{household_secret}/
owner      POST              /household/members/{member}/remove/
owner      POST              /household/members/{member}/readmit/
owner      GET,PATCH,DELETE  /api/v1/household/
signed-in  POST              /api/v1/household/  {"name": "Home"}
owner      POST              /api/v1/household/invitations/
owner      DELETE            /api/v1/household/invitations/{household_invitation}/
signed-in  POST              /api/v1/household/join/  {"secret": "unknown"}
"""


def objects(people):
    member = membership.start(people.owner, "Home")
    invitation, secret = membership.invite(member, PRIVATE)
    return {"member": member.pk, "household_invitation": invitation.pk, "household_secret": secret}
