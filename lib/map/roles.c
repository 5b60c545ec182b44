/* The well-known names of kernel functions, on all architectures. */
#include "roles.h"

/*
 * Each list is words with a blank before them. A word that ends in '*' is a prefix, and one with a
 * '=' has what the function stands for after that.
 */
static const char plumbing[] =
	" _raw_spin_* _raw_read_* _raw_write_* raw_spin_* do_raw_* arch_spin_* queued_*"
	" native_queued_spin_* __pv_queued_spin_* __raw_callee_save___pv_queued_spin_* osq_*"
	" mutex_* __mutex_* rt_mutex_* rt_spin_* rwsem_* down_read* down_write* up_read up_write"
	" __down* down down_killable down_interruptible percpu_rwsem_wait __percpu_down_read"
	" schedule __schedule schedule_timeout* schedule_preempt_disabled schedule_hrtimeout*"
	" io_schedule* preempt_schedule* __cond_resched _cond_resched wait_for_completion*"
	" finish_task_switch context_switch __traceiter_sched_switch perf_trace_sched_switch"
	" do_perf_trace_sched_switch __perf_event_task_sched_out perf_event_task_sched_out";
static const char idling[] =
	" do_poll do_sys_poll do_select core_sys_select poll_schedule_timeout ep_poll do_epoll_wait"
	" hrtimer_nanosleep common_nsleep* alarm_timer_nsleep __do_sys_pause";
static const char entries[] =
	" entry_SYSCALL* entry_SYSENTER* entry_INT80* asm_int80_emulation do_syscall* do_int80_*"
	" do_fast_syscall_32 __do_fast_syscall_32 do_SYSENTER_32 x64_sys_call ia32_sys_call"
	" el0t_64_sync* el0t_32_sync* el0_sync* el0_svc* do_el0_svc* invoke_syscall vector_swi"
	" ret_fast_syscall __sys_trace* system_call* __do_syscall handle_exception do_trap_ecall_u"
	" ret_from_exception* ret_from_fork* __ret_from_fork ret_from_kernel_thread"
	" start_kernel_thread kthread smpboot_thread_fn";

/* Only a helper that one system call alone ends in. do_readv, for one, serves two. */
static const char helpers[] =
	" ksys_read=read ksys_write=write ksys_pread64=pread64 ksys_pwrite64=pwrite64"
	" ksys_lseek=lseek ksys_ioctl=ioctl ksys_mmap_pgoff=mmap vm_mmap_pgoff=mmap"
	" ksys_fallocate=fallocate"
	" ksys_readahead=readahead ksys_unshare=unshare ksys_msgsnd=msgsnd ksys_msgrcv=msgrcv"
	" __sys_sendmsg=sendmsg __sys_recvmsg=recvmsg __sys_sendmmsg=sendmmsg __sys_socket=socket"
	" __sys_connect=connect __sys_bind=bind __sys_listen=listen __sys_setsockopt=setsockopt"
	" __sys_getsockopt=getsockopt __sys_shutdown=shutdown __sys_bpf=bpf";
static const char page_faults[] =
	" asm_exc_page_fault exc_page_fault page_fault do_page_fault do_user_addr_fault el0_da el0_ia"
	" do_mem_abort do_DataAbort do_PrefetchAbort do_dat_exception do_protection_exception";
static const char irqs[] =
	" asm_sysvec_* sysvec_* asm_common_interrupt common_interrupt apic_timer_interrupt do_IRQ"
	" el0t_64_irq* el1h_64_irq* el0_interrupt el1_interrupt gic_handle_irq __irq_svc __irq_usr"
	" io_int_handler ext_int_handler do_io_irq do_ext_irq do_irq";
static const char softirqs[] = " handle_softirqs __do_softirq";
static const char handlers[] =
	" net_rx_action=NET_RX net_tx_action=NET_TX run_timer_softirq=TIMER blk_done_softirq=BLOCK"
	" irq_poll_softirq=IRQ_POLL tasklet_action=TASKLET tasklet_hi_action=HI"
	" run_rebalance_domains=SCHED sched_balance_softirq=SCHED hrtimer_run_softirq=HRTIMER"
	" rcu_core_si=RCU rcu_core=RCU rcu_process_callbacks=RCU";
static const char workers[] = " process_one_work process_scheduled_works";
static const char workers_own[] =
	" kick_pool pwq_dec_nr_in_flight set_work_pool_and_* wake_up_process strscpy sized_strscpy"
	" __rcu_read_* rcu_all_qs";

/* The kernel's own names for system calls that users know by others. */
static const char renamed_calls[] =
	" sys_newstat=stat sys_newfstat=fstat sys_newlstat=lstat sys_newuname=uname";

/* Every word has at least three bytes before any '*', and these choose its slot. */
static size_t first_slot(const char *name)
{
	return ((uint8_t)name[0] * 1021U + (uint8_t)name[1] * 127U + (uint8_t)name[2] * 7U) %
	       RP_ROLE_SLOTS;
}

static void add_list(struct rp_roles *roles, const char *list, enum rp_role role)
{
	while ((list = strchr(list, ' '))) {
		size_t slot = first_slot(++list);

		while (roles->words[slot])
			slot = (slot + 1) % RP_ROLE_SLOTS;
		roles->words[slot] = list;
		roles->roles[slot] = (uint8_t)role;
	}
}

void rp_roles_init(struct rp_roles *roles, const struct rp_map *map,
		   const struct rp_kernel_ranges *ranges)
{
	*roles = (struct rp_roles){ .map = map, .ranges = ranges };
	add_list(roles, plumbing, RP_ROLE_PLUMBING);
	add_list(roles, idling, RP_ROLE_IDLING);
	add_list(roles, entries, RP_ROLE_ENTRY);
	add_list(roles, helpers, RP_ROLE_HELPER);
	add_list(roles, renamed_calls, RP_ROLE_HELPER);
	add_list(roles, page_faults, RP_ROLE_PAGE_FAULT);
	add_list(roles, irqs, RP_ROLE_IRQ);
	add_list(roles, softirqs, RP_ROLE_SOFTIRQS);
	add_list(roles, handlers, RP_ROLE_HANDLER);
	add_list(roles, workers, RP_ROLE_WORKER);
	add_list(roles, workers_own, RP_ROLE_WORKERS_OWN);
}

/* Returns the role of the list that has the name. Sets *meaning if a '=' follows it there. */
static enum rp_role look_up(const struct rp_roles *roles, struct rp_span name,
			    struct rp_span *meaning)
{
	if (name.length < 3)
		return RP_ROLE_NONE;
	for (size_t slot = first_slot(name.text); roles->words[slot];
	     slot = (slot + 1) % RP_ROLE_SLOTS) {
		const char *word = roles->words[slot];
		size_t length = 0;

		while (length < name.length && word[length] == name.text[length])
			length++;
		if (word[length] == '=' && length == name.length)
			*meaning = (struct rp_span){ word + length + 1,
						     strcspn(word + length + 1, " ") };
		if (word[length] == '*' || (length == name.length && strchr(" =", word[length])))
			return roles->roles[slot];
	}
	return RP_ROLE_NONE;
}

/* Takes the prefix off "__ARCH_sys_NAME", "__do_sys_NAME", "sys_NAME" and their compat forms. */
static enum rp_role system_call_role(const struct rp_roles *roles, struct rp_span stem,
				     struct rp_span *name)
{
	const char *text = stem.text, *const end = text + stem.length;
	enum rp_role role = RP_ROLE_HELPER;

	if (rp_starts_with(text, "__") && strchr(text + 2, '_')) {
		text = strchr(text + 2, '_') + 1;
		role = RP_ROLE_SYSTEM_CALL;
	}
	if (rp_starts_with(text, "compat_"))
		text += strlen("compat_");
	if (!rp_starts_with(text, "sys_") || text + strlen("sys_") >= end)
		return RP_ROLE_NONE;
	*name = (struct rp_span){ text + strlen("sys_"), (size_t)(end - text) - strlen("sys_") };
	look_up(roles, (struct rp_span){ text, (size_t)(end - text) }, name);
	return role;
}

enum rp_role rp_role_of(const struct rp_roles *roles, size_t symbol, struct rp_span *name)
{
	const struct rp_map *map = roles->map;
	struct rp_span stem, unused;
	enum rp_role role;

	if (symbol >= map->count || map->symbols[symbol].at >= rp_map_text_size(map))
		return RP_ROLE_NONE;
	if (!name)
		name = &unused;
	stem = rp_name_stem(rp_map_name(map, symbol));
	role = look_up(roles, stem, name);
	if (role == RP_ROLE_NONE)
		role = system_call_role(roles, stem, name);
	if (role != RP_ROLE_NONE)
		return role;
	if (rp_ranges_overlap(&roles->ranges->of[RP_RANGE_SCHEDULER], map->symbols[symbol].at, 1))
		return RP_ROLE_PLUMBING;
	if (rp_ranges_overlap(&roles->ranges->of[RP_RANGE_IRQ], map->symbols[symbol].at, 1))
		return RP_ROLE_IRQ;
	return RP_ROLE_NONE;
}
