package dev.queuejob.sample;

import java.util.List;

import dev.queuejob.JobState;

import org.springframework.data.jpa.repository.JpaRepository;

interface Photos extends JpaRepository<Photo, Long> {

	List<Photo> findByClassifyStatus(JobState status);

}
