-- The rules of the queue "strict", which no command of Slurm shows.
function slurm_job_submit(job)
  if job.partition ~= "strict" then
    return slurm.SUCCESS
  elseif job.account == nil then
    slurm.log_user("name an account")
    return slurm.ERROR
  elseif job.min_mem_per_node ~= nil or job.min_mem_per_cpu ~= nil then
    slurm.log_user("do not ask for memory")
    return slurm.ERROR
  end
  return slurm.SUCCESS
end

function slurm_job_modify()
  return slurm.SUCCESS
end
