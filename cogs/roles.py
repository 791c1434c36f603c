"""/ladder roles."""

from typing import Literal, cast

import discord
from discord import app_commands

from bot.ladder.divisions import DIVISIONS
from bot.ladder.figures import Figures
from bot.ladder.refusal import Refusal
from bot.ladder.rewards import Kind, Reward
from bot.services import ladders
from bot.services.managing import roles
from bot.services.managing.roles import Setup
from cogs.kit import groups, role_checks, text
from cogs.kit.answering import Interaction, actor_of, answered
from cogs.kit.options import Short, context, with_ladder
from cogs.kit.screens import Screen, note

_REWARDS: dict[str, str] = {
    "divisions": "All four divisions",
    **{str(division): division for division in DIVISIONS},
    "first": "Number one",
    "champion": "Season champion",
    "band": "A rating band",
}
_COLOURS = {
    "Bronze": 0xCD7F32,
    "Silver": 0xA8B2BD,
    "Gold": 0xF0B232,
    "Master": 0x9B6DFF,
    "first": 0xED4245,
    "champion": 0x3BA55D,
}
_MOST_ROLES = 250
_HOW = (
    "To add one, pick a `reward`, then a `role` of yours or the `action` create. "
    "To stop giving one, pick its `reward` and the `action` unmap."
)


@groups.ladder.command(name="roles")
@with_ladder
@app_commands.choices(reward=[app_commands.Choice(name=name, value=key) for key, name in _REWARDS.items()])
@answered(private=True)
async def roles_command(
    interaction: Interaction,
    reward: str | None = None,
    role: discord.Role | None = None,
    action: Literal["create", "unmap"] | None = None,
    rating: app_commands.Range[float, -100_000, 100_000] | None = None,
    ladder: Short | None = None,
) -> Screen:
    """Give Discord roles for divisions, ratings and titles

    Args:
        reward: What the role is for. Leave everything out to list the roles
        role: A role of this server to give for it
        action: Create a new role for it, or stop giving one and take it back
        rating: Where a rating band begins. It ends where the next one does
    """
    ladders.require_manager(actor_of(interaction))
    app, (actor, found) = interaction.client.app, await context(interaction, ladder)
    if (reward, role, action, rating) != (None, None, None, None):
        if reward not in _REWARDS or (role is None) == (action is None):
            raise Refusal(
                "Pick a reward, and with it either a role or an action. The action create makes a new role."
            )
        if (reward == "band") != (rating is not None):
            raise Refusal("A rating band needs the rating at which it begins, and no other reward takes one.")
        floor = 0.0 if rating is None else Figures(found.settings).unscaled(rating)
        kinds = DIVISIONS[::-1] if reward == "divisions" else [cast("Kind", reward)]
        rewards = [Reward(kind, floor) for kind in kinds]
        setup, _ = await roles.overview(app, actor, found.id)
        if action == "unmap":
            await roles.unmap(app, actor, found.id, rewards)
        elif objection := await (
            _map(interaction, setup, rewards, role) if role else _create(interaction, setup, rewards)
        ):
            return note(objection)
    return await _listing(interaction, found.id)


async def _map(
    interaction: Interaction, setup: Setup, rewards: list[Reward], role: discord.Role
) -> str | None:
    """Returns why not, if the role will not do."""
    if len(rewards) > 1:
        raise Refusal("Each division needs a role of its own. Pick one division, or the action create.")
    if fault := role_checks.out_of_reach(role) or role_checks.too_powerful(role, setup):
        return fault.words
    if role_checks.above(role, cast("discord.Member", interaction.user)):
        raise Refusal(f"{role.name} is not below your own highest role. Ask someone who is above it.")
    if not cast("discord.Member", interaction.user).guild_permissions.manage_roles:
        raise Refusal(
            "Giving out an existing role takes Manage Roles. Ask someone who has it, or use create."
        )
    app, actor = interaction.client.app, actor_of(interaction)
    await roles.map_role(app, actor, setup.ladder.id, rewards[0], role.id, role.name)
    return None


async def _create(interaction: Interaction, setup: Setup, rewards: list[Reward]) -> str | None:
    """Discord puts each new role at the bottom, so the highest is made first."""
    app, actor, ladder = interaction.client.app, actor_of(interaction), setup.ladder
    member = cast("discord.Member", interaction.user)
    guild = member.guild
    roles.require_earnable(setup, rewards[0])
    missing = [each for each in rewards if not ((old := setup.current(each)) and guild.get_role(old.role_id))]
    if not missing:
        raise Refusal("That has a role already. Unmap it first, if you want a new one.")
    if not guild.me.guild_permissions.manage_roles:
        return role_checks.NO_PERMISSION.words
    if member.top_role.is_default() and member.id != guild.owner_id:
        raise Refusal("A new role would not be below your own highest role. Ask someone who has a role.")
    if len(guild.roles) + len(missing) > _MOST_ROLES:
        raise Refusal(f"Discord allows a server {_MOST_ROLES} roles. Delete some, or pick one that exists.")
    has_others = len(await ladders.names(app, guild.id)) > 1
    for reward in missing:
        title = reward.title(Figures(ladder.settings))
        try:
            role = await guild.create_role(
                name=f"{title} ({ladder.name})" if has_others else title,
                permissions=discord.Permissions.none(),
                colour=_COLOURS.get(reward.kind, 0),
                reason=f"Asked for by {member.name} with /ladder roles",
            )
        except discord.HTTPException as error:
            raise Refusal(
                f"Discord would not create {title} ({error.text}). Try again for the rest."
            ) from None
        await roles.map_role(app, actor, ladder.id, reward, role.id, role.name)
    return None


async def _listing(interaction: Interaction, ladder_id: int) -> Screen:
    setup, holders = await roles.overview(interaction.client.app, actor_of(interaction), ladder_id)
    lines = []
    for each in setup.mapped:
        count = holders[each.role_id]
        state = {
            "mapped": f"<@&{each.role_id}>{f' · given to {count:,}' if count else ''}",
            "retired": f"<@&{each.role_id}> · unmapped{f', coming off {count:,}' if count else ''}",
            "gone": "⚠️ its role was deleted",
        }[each.state]
        lines.append(f"**{each.reward.title(Figures(setup.ladder.settings))}** {state}")
    embed = discord.Embed(
        title=f"Roles of {text.plain(setup.ladder.name)}",
        description=f"{text.fitted(lines, text.DESCRIPTION_LIMIT - 200) or 'None yet.'}\n\n-# {_HOW}",
        colour=text.BLUE,
    )
    return Screen(embed.set_footer(text="If a role is not given, /ladder doctor says why"), private=True)
