package hub_test

import (
	"reflect"
	"strings"
	"testing"

	"belfry/app/hub"
)

// releasedMethods are the methods of Hub in format 1's release. They keep their names.
const releasedMethods = `
AccountDetails AddBrowser AddTeamMember AdministeredOrg AdmitOrgs Assign AttemptWebhook AwayUntil Badge BeginForgeSignIn Browsers CanSend
CancelEmailRequest ChangePassword CheckForgeToken CheckSetupLink Checklist Close Collaborators Comment ConfirmEmail ConfirmLinkUser
Connection ConnectionSecret Connections CountInbox CreateConnection CreateForgeHook CreateOrg CreateRelease CreateRepo CreateToken
CreateUser CreateWebhook DeleteConnection DeleteOrg DeleteOwnAccount DeleteRepo DeleteTeam DeleteUser DeleteWebhook Deliveries Desk
DismissNotice DueLanes EditConnection EditRelease EditThread EndPause EndSnoozes Explain FinishForgeSignIn ForgeAccounts ForgeSetup
HeldCount History Identities InboundLog InboundRefusal Inbox InboxNewest InboxOverview InboxPruner Invite IsNewcomer IsSetUp JoinAs
JoinAsNew LaneDue LettersDue Listen MayAttempt MergePull Mute Mutes Newcomer Notices NotificationSettings Now OpenThread Org OrgDetails
OrgSummaries Outage ParseForgeID PasswordLink PasswordLinkUser Permission Ping PingWebhook Profiles PruneCredentials PruneDeliveries
PrunePushReceipts PruneThreads PruneWebhooks Pulse PushKey ReadThread ReadUnsubscribeLink Receive RecordAttempt RecordWebhookOutcomes
RecoverWebhook RedeliverWebhook RemoveBrowser RemoveDailyDigest RemoveForgeToken RemoveOAuthApp RemoveReminders RemoveSchedule
RemoveTeamMember RenewPasswordLink Repo RepoDirectory RepoOverview RepoThreads Repos RequestEmail RequestReset RequestReview Restore Review
RevokeToken RotateWebhookSecret SendLetter SendPush SetAdmin SetCollaborator SetDailyDigest SetEmail SetForgeToken SetOAuthApp SetOrgAdmin
SetPasswordByLink SetPreference SetReminders SetRepoPrivate SetSchedule SetStatus SetTimezone SetUp SetupLink SignIn SignInForges SignOut
SignOutEverywhere StartPause Status Subscribe Subscription Sudo SuggestedLogins Suspend SyncIfDue SyncNow SyncState TakeMessages TestPush
Thread ThreadByID ThreadOverview TieIdentity Triage TryWebhookDeliveryNow TryWebhookNow Unassign Undo Undoable Unmute Unsubscribe
UnsubscribeURL UntieIdentity UntieOwn UpdateWebhook UseUnsubscribeLink User UserOfSession UserOfToken WantAllSyncs Watch WatchOrg Watching
Webhook WebhookActivity WebhookDelivery WebhookLog WebhookOwner WebhookTasks Webhooks WithdrawRequest`

// An embedded method disappears without a word when a second service, or a field, gets its name.
func TestTheHubKeepsTheMethodsOfEveryRelease(t *testing.T) {
	t.Parallel()
	for name := range strings.FieldsSeq(releasedMethods) {
		if _, found := reflect.TypeFor[*hub.Hub]().MethodByName(name); !found {
			t.Errorf("Hub has lost the method %s", name)
		}
	}
}
