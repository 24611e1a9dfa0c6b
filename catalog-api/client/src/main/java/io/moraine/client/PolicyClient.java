package io.moraine.client;

import com.fasterxml.jackson.core.type.TypeReference;
import io.moraine.client.api.CheckReport;
import io.moraine.client.api.CheckResult;
import io.moraine.client.api.CheckRun;
import io.moraine.client.api.Page;
import io.moraine.client.api.PageRequest;
import io.moraine.client.api.Policy;
import io.moraine.client.api.PolicyRequest;
import io.moraine.client.api.Protection;

/** The policy, and the checks that it asks for. {@link MoraineClient#policies} gives one. */
public final class PolicyClient {

  private final Transport transport;

  PolicyClient(Transport transport) {
    this.transport = transport;
  }

  public CheckResult report(CheckReport report) {
    return transport.post("check-reports", report, new TypeReference<>() {});
  }

  public Policy get() {
    return transport.get(new Query("policy"), new TypeReference<>() {});
  }

  public Policy get(long version) {
    return transport.get(new Query("policy").with("version", version), new TypeReference<>() {});
  }

  /** Every version that was applied, the newest first. */
  public Page<Policy> versions(PageRequest page) {
    return transport.get(new Query("policies").with(page), new TypeReference<>() {});
  }

  public Policy apply(PolicyRequest request) {
    return transport.post("policies", request, new TypeReference<>() {});
  }

  public Protection protection(String branch) {
    return transport.get(new Query("protection").with("branch", branch), new TypeReference<>() {});
  }

  /** The runs that checked a commit, which was published or is a preview. The newest first. */
  public Page<CheckRun> checkRunsOfCommit(String revision, PageRequest page) {
    return transport.get(
        new Query("check-runs").with("commit", revision).with(page), new TypeReference<>() {});
  }

  /** The runs whose target was a branch, the newest first. */
  public Page<CheckRun> checkRunsOfBranch(String branch, PageRequest page) {
    return transport.get(
        new Query("check-runs").with("branch", branch).with(page), new TypeReference<>() {});
  }
}
